/** What a script may answer, and shorthands for it. */

export interface Reply {
  text?: string
  /** `args` is sent as JSON; a string is sent as it is, so that a test can send broken JSON. */
  calls?: { name: string; args: unknown }[]
  /** `prompt` includes `cacheHit`. Estimated from the sizes if left out; `null` sends none. */
  usage?: { prompt: number; completion: number; cacheHit?: number } | null
  /** Wait before the first byte. */
  delayMs?: number
  /** Stream the text a word at a time, this far apart. */
  wordMs?: number
  /** Keep the stream open after the text until this settles. */
  holdUntil?: PromiseLike<unknown>
  /** Answer with this HTTP error instead of a stream. */
  error?: { status: number; body?: unknown }
  /** Drop the connection after the text. */
  breaks?: boolean
}

export const say = (text: string): Reply => ({ text })

export const call = (name: string, args: unknown = {}): Reply => ({ calls: [{ name, args }] })

export const report = (summary: string, status: 'done' | 'partial' | 'blocked' = 'done'): Reply =>
  call('squad_report', { status, summary })

export const httpError = (status: number, message = 'Scripted failure'): Reply => ({
  error: { status, body: { error: { message } } },
})

/** Several replies as one step: all their calls, and the last value of every other field. */
export function merge(replies: Reply[]): Reply {
  return {
    ...replies.reduce((all, reply) => Object.assign(all, reply), {}),
    calls: replies.flatMap((r) => r.calls ?? []),
  }
}

export type Gate = Promise<void> & { open(): void }

/** A promise that a script awaits and a test opens. */
export function gate(): Gate {
  const { promise, resolve } = Promise.withResolvers<void>()
  return Object.assign(promise, { open: resolve })
}

export const bash = (command: string, options: object = {}): Reply =>
  call('bash', { command, description: 'Run a command', ...options })

/** A reply that streams a word and then never ends, unless DSH hangs up. */
export const hang = (text = 'Working'): Reply => ({ text, holdUntil: gate() })
