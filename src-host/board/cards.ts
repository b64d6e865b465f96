import type { Card } from '../contract/task.ts'
import { Floor } from '../dispatch/floor.ts'
import { waitReason } from '../dispatch/wait-reason.ts'
import type { View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { prerequisiteIds } from './dependencies.ts'
import { labelsOf, priorityOf } from './marks.ts'
import { getTask } from './tasks.ts'

const PREREQUISITES_SHOWN = 8

export const toCards = (view: View, tasks: readonly Task[]): Card[] => eachCard(view, tasks).toArray()

export function eachCard(view: View, tasks: readonly Task[]): IteratorObject<Card> {
  const floor = new Floor(view)
  return tasks.values().map((task) => {
    const prerequisites = prerequisiteIds(view, task.id)
    const card: Card = {
      id: task.id,
      key: task.key,
      title: task.title,
      status: task.status,
      assignee: task.assignee,
      project: task.project,
      revision: task.revision,
      priority: priorityOf(task),
      labels: labelsOf(view, task.id),
      archived: task.archived === 1,
      position: task.position,
      wait_reason: waitReason(floor, task),
      blocked_by: prerequisites.slice(0, PREREQUISITES_SHOWN),
      blocked_by_count: prerequisites.length,
      updated_at: task.updated_at,
    }
    for (const fields of view.core.parts('cardFields')) Object.assign(card, fields(view, task))
    return card
  })
}

export function cardOf(view: View, taskId: number): Card {
  return toCards(view, [getTask(view, taskId)])[0] as Card
}
