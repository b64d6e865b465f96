import type { PlanRole, PlanTask } from '../../contract/plans.ts'
import type { Access } from '../../contract/squad.ts'
import { isAmong, keepsTool } from '../../contract/tool-policy.ts'
import { normalizeScopes } from '../../dispatch/scopes.ts'
import { isEligible } from '../../dispatch/wait-reason.ts'
import { isSameName } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { needsConsent } from '../../roster/consent.ts'
import { resolveProject } from '../../roster/projects.ts'
import { chooseModel, choosePreset, findPersona, workerSettings, type NewWorker } from '../../roster/spawn.ts'
import { getWorker, openWorkers, refuseOtherProject, writeBan } from '../../roster/workers.ts'
import type { Worker } from '../../store/rows.ts'
import { staffOf } from '../runs/store.ts'
import type { Findings } from './findings.ts'

/** A worker that a run adds when a task needs it. */
export interface Hire {
  kept: boolean
  worker: Omit<NewWorker, 'name'>
}

/** Who will do a task, and where. */
export interface Cast {
  task: PlanTask
  /** The role's name, or that of the worker who is likeliest to take the task. */
  name: string
  responsibility?: string
  project: string
  scopes: string[]
  access: Access
  model: string
  tools: string[] | null
  assignee?: string
  hire?: Hire
}

type Place = Omit<Cast, 'task' | 'scopes'>

export const toolsOf = ({ tools }: Pick<Worker, 'tools'>) => JSON.parse(tools ?? 'null') as string[] | null

export function placeOf(worker: Worker): Place {
  const { name, project, access, provider, model } = worker
  return { name, project, access, model: `${provider}/${model}`, tools: toolsOf(worker) }
}

/** Resolves each task of a plan against this DSH and this roster. */
export class Caster {
  readonly #view: View
  readonly #findings: Findings
  readonly #roles: readonly PlanRole[]
  readonly #workers: Worker[]
  readonly #hires = new Map<string, Place>()
  readonly #folders = new Map<string, string>()

  constructor(view: View, findings: Findings, roles: readonly PlanRole[]) {
    this.#view = view
    this.#findings = findings
    this.#roles = roles
    this.#workers = openWorkers(view).filter((worker) => !staffOf(view, worker))
  }

  /** Undefined if an error was found. */
  cast(task: PlanTask): Cast | undefined {
    const place = this.#place(task)
    return place && withScopes(this.#findings, task, place, task.write_scopes)
  }

  #place(task: PlanTask): Place | undefined {
    const tasks = [task.key]
    const role = this.#roles.find(({ name }) => isSameName(name, task.role ?? task.assignee ?? task.persona))
    if (task.do)
      return this.#findings.error('invalid', { tasks, message: '"do" is only for a mission\'s plan. Leave it out.' })
    if (task.role !== undefined && !role)
      return this.#findings.error('unknown_role', {
        tasks,
        subject: task.role,
        message: `The plan has no role "${task.role}".`,
      })
    if (!role && task.assignee !== undefined) return this.#assigned(task, task.assignee)
    const project = this.#project(task, role)
    if (project === undefined) return undefined
    if (role) return this.hire(task, role, project)
    const standing = this.#workers.find((worker) => isEligible({ project, persona: task.persona ?? null }, worker))
    if (standing) return placeOf(standing)
    return this.hire(task, { name: task.persona ?? 'worker', persona: task.persona, context: 'fresh' }, project)
  }

  #assigned(task: PlanTask, name: string): Place | undefined {
    const about = { tasks: [task.key], subject: name }
    const worker = this.#findings.attempt('unknown_worker', about, () => getWorker(this.#view, name))
    const project = worker && this.#folder(task, task.project ?? worker.project)
    if (!worker || project === undefined) return undefined
    this.#findings.attempt('invalid', about, () => refuseOtherProject(worker, project))
    this.#warnOfBan(task, worker)
    return { ...placeOf(worker), assignee: worker.name }
  }

  #project(task: PlanTask, role: PlanRole | undefined): string | undefined {
    const tasks = [task.key]
    const projects = role ? [] : [...new Set(this.#workers.map(({ project }) => project))]
    const named = task.project ?? role?.project ?? (projects.length === 1 ? projects[0] : this.#view.squad.project)
    if (named == null)
      return this.#findings.error('invalid', { tasks, message: 'It needs a project, or a role with one.' })
    const project = this.#folder(task, named)
    const isFixed = role && task.project !== undefined && (role.project !== undefined || role.context === 'kept')
    if (!isFixed || project === this.#folder(task, role.project ?? String(this.#view.squad.project))) return project
    return this.#findings.error('invalid', { tasks, message: `Its project is not that of its role, "${role.name}".` })
  }

  #folder({ key }: PlanTask, named: string): string | undefined {
    const resolve = () => this.#folders.get(named) ?? resolveProject(this.#view, named)
    const folder = this.#findings.attempt('missing_folder', { tasks: [key], subject: named }, resolve)
    if (folder !== undefined) this.#folders.set(named, folder)
    return folder
  }

  /** Judged once for each role and folder, however many tasks there are. */
  hire(task: PlanTask, role: PlanRole, project: string): Place | undefined {
    const key = `${this.#roles.indexOf(role)}\n${role.name}\n${role.persona === undefined}\n${project}`
    const place = this.#hires.get(key) ?? this.#judge(task, role, project)
    if (place) this.#hires.set(key, place)
    return place
  }

  #judge(task: PlanTask, role: PlanRole, project: string): Place | undefined {
    const view = this.#view
    const findings = this.#findings
    const tasks = [task.key]
    const saved = findPersona(view, role.persona)
    const wanted = { model: role.model ?? saved?.model ?? undefined, preset: role.preset ?? saved?.preset ?? undefined }
    const chosen = findings.attempt('missing_model', { tasks, subject: wanted.model }, () =>
      chooseModel(view, wanted.model),
    )
    const preset = findings.attempt('missing_preset', { tasks, subject: wanted.preset }, () =>
      choosePreset(view, wanted.preset),
    )
    if (!chosen || preset === undefined) return undefined
    const model = `${chosen.provider}/${chosen.model}`
    const draft = { persona: role.persona, access: role.access, tools: role.tools, model, preset: preset ?? undefined }
    const settings = findings.attempt('invalid', { tasks }, () => workerSettings(view, draft))
    if (!settings) return undefined
    const { access } = settings
    // The plan may be a model's, so its roles need consent even though the person starts it.
    const asSquad = { ...view, caller: { kind: 'squad' }, actor: 'squad' } as const
    if (access === 'write')
      findings.attempt('refused_project', { tasks, subject: project }, () => needsConsent(asSquad, project))
    this.#warnOfBan(task, { ...settings, project, name: role.name } as Partial<Worker> as Worker)
    this.#checkTools(task, role, access, preset)
    const tools = toolsOf(settings)
    // Pinned, so that a persona edited during the run can't widen what was approved.
    const hire = { kept: role.context === 'kept', worker: { ...draft, project, access, tools: tools ?? undefined } }
    return { name: role.name, responsibility: role.responsibility, project, access, model, tools, hire }
  }

  #warnOfBan({ key }: PlanTask, worker: Worker): void {
    const ban = writeBan(this.#view, worker)
    if (ban)
      this.#findings.warn('cannot_write', {
        tasks: [key],
        subject: worker.name,
        message: `${worker.name} can't write ${ban}.`,
      })
  }

  #checkTools({ key }: PlanTask, role: PlanRole, access: Access, preset: string | null): void {
    const known = role.tools ? this.#view.host.catalog().tools : []
    for (const name of role.tools?.filter((tool) => !tool.startsWith('squad_')) ?? []) {
      const matches = known.filter((tool) => isAmong([name], tool))
      if (matches.some((tool) => keepsTool(access, [name], tool))) continue
      const about = { tasks: [key], subject: name }
      if (matches.length === 0 && preset !== null)
        this.#findings.warn('unchecked_tool', {
          ...about,
          message: `The default preset has no tool "${name}", and ${preset} may not have it either.`,
        })
      else
        this.#findings.error('missing_tool', {
          ...about,
          message: `This DSH has no tool "${name}" that the ${access} role "${role.name}" can use.`,
        })
    }
  }
}

export function withScopes(findings: Findings, task: PlanTask, place: Place, given: string[]): Cast | undefined {
  const scopes = findings.attempt('invalid', { tasks: [task.key] }, () => normalizeScopes(place.project, given))
  return scopes && { ...place, task, scopes }
}
