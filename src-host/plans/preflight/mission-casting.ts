import picomatch from 'picomatch'
import { scopesOf } from '../../board/tasks.ts'
import type { PlanTask } from '../../contract/plans.ts'
import { keepsTool } from '../../contract/tool-policy.ts'
import type { View } from '../../engine/types.ts'
import { getWorker, personaOf } from '../../roster/workers.ts'
import type { Task, Worker } from '../../store/rows.ts'
import { Caster, placeOf, toolsOf, withScopes, type Cast } from './casting.ts'
import type { Findings } from './findings.ts'

/** These would put an item in other hands than the owner's or a helper's. */
const NOT_IN_A_MISSION = ['role', 'assignee', 'project', 'persona', 'review'] as const

/** Whether every path that `inner` matches is sure to match `outer`. */
export function isWithinScope(inner: string, outer: string): boolean {
  const folder = outer.replace(/\/\*\*$/, '')
  if (inner === outer || inner.split(/[/{,}]/).includes('..')) return inner === outer
  if (!picomatch.scan(folder).isGlob) return inner === folder || inner.startsWith(`${folder}/`)
  return !picomatch.scan(inner).isGlob && picomatch.isMatch(inner, outer, { dot: true })
}

function faultOf(task: PlanTask, owner: Worker): string | undefined {
  const stray = NOT_IN_A_MISSION.find((field) => task[field] != null)
  if (stray) return `A mission's task can't have "${stray}". Leave it out.`
  if (!task.do) return 'It needs "do": "self" or "delegate".'
  const hasShell = keepsTool(owner.access, toolsOf(owner), 'bash')
  return task.checks?.length && !hasShell ? "You have no shell, so your tasks can't have checks." : undefined
}

/** Each item gets the owner or a copy of it, and no more than the mission's scopes. */
export function missionCaster(view: View, findings: Findings, mission: Task): (task: PlanTask) => Cast | undefined {
  const owner = findings.attempt('unknown_worker', {}, () => getWorker(view, mission.assignee ?? ''))
  if (!owner) return () => undefined
  const own = placeOf(owner)
  const limits = scopesOf(mission)
  const caster = new Caster(view, findings, [])
  const helper = {
    name: `${[...owner.name].slice(0, 30).join('')}-helper`,
    persona:
      `${personaOf(view, owner) ?? ''}\n\nYou are a temporary helper of the worker ${owner.name}, who answers your questions and verifies your work.`.trim(),
    access: owner.access,
    model: own.model,
    preset: owner.preset ?? undefined,
    context: 'fresh',
  } as const
  return (task) => {
    const tasks = [task.key]
    const fault = faultOf(task, owner)
    if (fault) return findings.error('outside_mission', { tasks, message: fault })
    const place = task.do === 'self' ? { ...own, assignee: owner.name } : caster.hire(task, helper, mission.project)
    if (place?.hire) place.hire.worker.tools = own.tools ?? undefined
    const cast = place && withScopes(findings, task, place, task.write_scopes.length > 0 ? task.write_scopes : limits)
    if (!cast || limits.length === 0) return cast
    const outside = (cast.scopes.length > 0 ? cast.scopes : ['**']).find(
      (scope) => !limits.some((limit) => isWithinScope(scope, limit)),
    )
    if (outside === undefined) return cast
    return findings.error('outside_mission', {
      tasks,
      subject: outside,
      message: `The scope "${outside}" is not within the mission's: ${limits.join(', ')}.`,
    })
  }
}
