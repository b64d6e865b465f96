import { attemptOfWorker } from '../dispatch/attempts.ts'
import type { Core, Member, View } from '../engine/types.ts'

/** Whom a session's requests are put down to at this moment. */
export interface Spender {
  view: View
  session: string
  /** Undefined for the orchestrator. */
  worker: string | undefined
  taskId: number | undefined
}

export function spenderOf(core: Core, { squadId, session, worker }: Member): Spender {
  const view = core.view(squadId)
  const attempt = worker && attemptOfWorker(view, worker.name)
  return { view, session, worker: worker?.name, taskId: attempt?.session_id === session ? attempt.task_id : undefined }
}
