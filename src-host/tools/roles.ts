import { askUserQuestion } from '../asks/questions.ts'
import { workerPrompt } from '../dispatch/prompts.ts'
import type { PreviewRequest, Role } from '../dsh/host.ts'
import type { Engine } from '../engine/engine.ts'
import { paragraphs } from '../engine/text.ts'
import type { Command, Core, Member, View } from '../engine/types.ts'
import { orchestratorPrompt } from '../orchestrator/prompt.ts'
import { memberOf } from '../roster/members.ts'
import { personaOf } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { questionTool, toolsFor } from './project.ts'
import { toolSchemaOf } from './schema.ts'

/** What a session gets from Squad: tools, prompt, limits and model. */
export function roleOf(engine: Engine, session: string): Role {
  const member = memberOf(engine, session)
  if (!member) return { member: false, tools: toolsFor(engine, 'chat') }
  // The prompt and model are read afresh, so that an edit applies from the next request.
  const current = () => memberOf(engine, session) ?? member
  const prompt = () => {
    const now = current()
    const view = engine.view(now.squadId)
    return promptOf(view, now, now.worker && personaOf(view, now.worker))
  }
  const limits = limitsOf(engine, member)
  const { worker } = member
  if (!worker) return { member: true, tools: toolsFor(engine, 'orchestrator'), prompt, limits }
  const offered = workerCommands(engine.view(member.squadId), worker).map(({ name }) => `squad_${name}`)
  return {
    member: true,
    tools: [...toolsFor(engine, 'worker').filter(({ name }) => offered.includes(name)), questionTool(engine)],
    prompt,
    limits,
    model() {
      const { provider, model } = current().worker ?? worker
      return { provider, model }
    },
  }
}

/** The role of a worker that need not exist, with tools that can't be called. */
export function describeRole(view: View, worker: Worker, persona: string | null): PreviewRequest['role'] {
  const member = { squadId: view.squad.id, session: worker.session_id, worker }
  return {
    prompt: promptOf(view, member, persona),
    limits: limitsOf(view.core, member),
    tools: [...workerCommands(view, worker), askUserQuestion].map((command) => ({
      name: command === askUserQuestion ? command.name : `squad_${command.name}`,
      description: command.description,
      parameters: toolSchemaOf(command),
    })),
  }
}

function workerCommands(view: View, worker: Worker): Command[] {
  return view.core
    .parts('commands')
    .filter((command) => command.callers.includes('worker') && (command.isOfferedTo?.(view, worker) ?? true))
}

function promptOf(view: View, member: Member, persona: string | null | undefined): string {
  return paragraphs(
    member.worker ? workerPrompt(view, member.worker) : orchestratorPrompt(view),
    persona,
    ...view.core.parts('rolePrompt').map((part) => part(view, member)),
  )
}

function limitsOf(core: Core, member: Member): Role['limits'] {
  return (depth) =>
    core
      .parts('limits')
      .map((part) => part(core.view(member.squadId), member, depth))
      .find(Boolean)
}
