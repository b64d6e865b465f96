import { askUserQuestion } from '../asks/questions.ts'
import { workerPrompt } from '../dispatch/prompts.ts'
import type { Role } from '../dsh/host.ts'
import type { Engine } from '../engine/engine.ts'
import { paragraphs } from '../engine/text.ts'
import { orchestratorPrompt } from '../orchestrator/prompt.ts'
import { memberOf } from '../roster/members.ts'
import { personaOf } from '../roster/workers.ts'
import { toolsFor, toTool } from './project.ts'

/** Tools that steer a chat with a person, or fan work out. A worker has no use for them, and they are large. */
const NOT_FOR_WORKERS = [
  'create_goal',
  'get_goal',
  'update_goal',
  'workflow',
  'ralph',
  'exit_plan_mode',
  'todo_write',
  'schedule_create',
  'schedule_list',
  'schedule_delete',
]

/** No shell, because even a read-only one can reach DSH's own API. */
const READER_TOOLS = ['read', 'read_image', 'glob', 'grep', 'skill', 'web_search', 'web_fetch']

/** What a session gets from Squad: tools, prompt, mask and model. */
export function roleOf(engine: Engine, session: string): Role {
  const member = memberOf(engine, session)
  if (!member) return { member: false, tools: toolsFor(engine, 'chat') }
  // The prompt and model are read afresh, so that an edit applies from the next request.
  const current = () => memberOf(engine, session) ?? member
  const prompt = () => {
    const now = current()
    const view = engine.view(now.squadId)
    const own = now.worker ? [workerPrompt(view, now.worker), personaOf(view, now.worker)] : [orchestratorPrompt(view)]
    return paragraphs(...own, ...engine.parts('rolePrompt').map((part) => part(view, now)))
  }
  const { worker } = member
  if (!worker) return { member: true, tools: toolsFor(engine, 'orchestrator'), prompt }
  return {
    member: true,
    tools: [...toolsFor(engine, 'worker'), { ...toTool(engine, askUserQuestion), name: askUserQuestion.name }],
    prompt,
    mask: worker.access === 'write' ? { deny: NOT_FOR_WORKERS } : { allow: READER_TOOLS },
    model() {
      const { provider, model } = current().worker ?? worker
      return { provider, model }
    },
  }
}
