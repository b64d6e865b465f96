import { SquadError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import type { Tx } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import type { NewTask } from './create.ts'
import { isFinished, textsOf } from './tasks.ts'

type Candidate = Pick<Task, 'id' | 'title' | 'project' | 'persona' | 'assignee' | 'status'>

/**
 * Refuses new tasks if the orchestrator has just made the same ones, as when it repeats a call. A key says that a task
 * is new. Only the latest tasks are read, so that this costs the same on any board.
 */
export function refuseTwins(tx: Tx, tasks: readonly Task[], drafts: readonly NewTask[]): void {
  const [first] = tasks
  if (tx.caller.kind !== 'orchestrator' || !first || tasks.every(({ key }) => key !== null)) return
  const latest = tx.db.all<Candidate>(
    'SELECT id, title, project, persona, assignee, status FROM tasks WHERE squad_id = ? AND id >= ? AND id < ?',
    tx.squad.id,
    first.id - LIMITS.tasksPerCall,
    first.id,
  )
  const byTitle = Map.groupBy(latest, ({ title }) => title)
  for (const [index, task] of tasks.entries()) {
    const twin = byTitle.get(task.title)?.find((other) => isTwin(tx, other, task, drafts[index]?.description ?? ''))
    if (!twin) continue
    throw new SquadError(
      'conflict',
      `Nothing was added: task #${twin.id} has the same title and brief, and is ${twin.status}. To have it done twice, give the new task a key in squad_task_create.`,
    )
  }
}

function isTwin(tx: Tx, other: Candidate, task: Task, description: string): boolean {
  if (task.key !== null || isFinished(other) || other.project !== task.project || other.persona !== task.persona)
    return false
  return (task.assignee ?? other.assignee) === other.assignee && textsOf(tx, other.id).description === description
}
