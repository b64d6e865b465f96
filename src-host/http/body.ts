import type { IncomingMessage } from 'node:http'
import { SquadError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { ownTurn } from '../engine/event-loop.ts'
import { clip, messageOf } from '../engine/text.ts'

/** Joining, decoding and parsing a longer one each take a turn of their own. */
const LONG_BODY_BYTES = 1_000_000

/** Reads a request's JSON. Requiring its media type makes a browser ask before it sends a request from another site. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new SquadError('not_json', 'Send the body as JSON, with the header "Content-Type: application/json".')
  }
  refuseOverLimit(Number(request.headers['content-length'] ?? 0))
  const chunks: Buffer[] = []
  let bytes = 0
  // The connection has to outlive a refusal, to carry it.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    refuseOverLimit((bytes += chunk.length))
    chunks.push(chunk)
  }
  const body = Buffer.concat(chunks)
  try {
    if (bytes > LONG_BODY_BYTES) await ownTurn()
    const text = new TextDecoder('utf-8', { fatal: true }).decode(body)
    if (bytes > LONG_BODY_BYTES) await ownTurn()
    return text.trim() === '' ? {} : JSON.parse(text)
  } catch (error) {
    throw new SquadError('invalid_input', `The body is not JSON in UTF-8: ${clip(messageOf(error), 200)}`)
  }
}

function refuseOverLimit(bytes: number): void {
  if (bytes <= LIMITS.requestBytes) return
  throw new SquadError('too_large', `A request is at most ${LIMITS.requestBytes / 1024 ** 2} MB. Send it in parts.`)
}
