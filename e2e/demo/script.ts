import type { DshClient } from '../harness/client.ts'
import { textOf, type ModelRequest, type WireMessage } from '../harness/model-request.ts'
import { merge, say, type Reply, type Script } from '../harness/model.ts'
import { readCards } from './board.ts'
import { orchestratorStep } from './orchestrator.ts'
import { CHAT_ID, NOTICE, OFF_SCRIPT, REQUEST } from './story.ts'
import { workerStep } from './worker.ts'

/** What DSH gives as the result of a call that a restart cut off. Such a call may have done nothing. */
const CUT_OFF = 'The tool call was interrupted'

/** The demo's model. Each reply takes `paceMs`: half thinking, half typing. */
export function demoScript(dsh: DshClient, paceMs: number): Script {
  return async (request) => {
    const toolResults = request.toolResults.filter(({ text }) => !text.startsWith(CUT_OFF))
    const reply = merge(await nextStep({ ...request, toolResults }, dsh))
    const words = reply.text?.split(/\s/).length ?? 1
    return { ...reply, delayMs: paceMs / 2, wordMs: Math.floor(paceMs / 2 / words) }
  }
}

async function nextStep(request: ModelRequest, dsh: DshClient): Promise<Reply[]> {
  if (request.isCompaction) return [say(NOTICE)]
  const isOrchestrator = request.sessionId === CHAT_ID
  const typed = await typedByPerson(request, dsh)
  const isOpening = isOrchestrator && typed === REQUEST && (await readCards(dsh)).length === 0
  if (typed !== undefined && !isOpening) return [say(OFF_SCRIPT)]
  if (request.worker) return workerStep(request, dsh)
  return isOrchestrator ? orchestratorStep(request, dsh) : [say(OFF_SCRIPT)]
}

/** The person's unanswered message, if any. Only the session's log tells it from one of Squad's. */
async function typedByPerson({ sessionId, messages }: ModelRequest, dsh: DshClient): Promise<string | undefined> {
  const log = await dsh.history(sessionId, 'user/message')
  const latest = log.findLast(({ data }) => (data.source as { kind: string }).kind === 'user')
  if (!latest) return undefined
  const text = textOf(latest.data as unknown as WireMessage)
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  return unanswered.some((message) => textOf(message) === text) ? text : undefined
}
