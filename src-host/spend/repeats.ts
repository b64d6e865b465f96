import { hash } from 'node:crypto'
import type { FinishedCall } from '../dsh/host.ts'
import { oneLine } from '../engine/text.ts'

// Telling work from going round in circles. Nothing here touches the database or DSH.

const CALLS_REMEMBERED = 100
const CALLS_OF_A_TASK = 2_000
/** A second look at something is ordinary. A third with the same result is not. */
const ORDINARY_REPEATS = 2
const JOB_TOOLS = ['job_output', 'job_list', 'list_agents']

export type Verdict = 'fine' | 'steer' | 'pause'

const fieldsOf = (call: FinishedCall): Record<string, unknown> => Object(call.arguments)

/** The same for two calls that did the same thing and learned the same from it. */
export function signatureOf(call: FinishedCall): string {
  const fields = Object.entries(fieldsOf(call))
    // A shell call's description is a caption, which a model rewords freely.
    .filter(([name]) => name !== 'description' || !('command' in fieldsOf(call)))
    .toSorted(([a], [b]) => a.localeCompare(b))
  const result = call.failed ? call.result.replace(/\b\d[\d.]{0,12} ?m?s\b|\d\d:\d\d:\d\d(\.\d+)?/g, '') : call.result
  return hash('sha1', JSON.stringify([call.tool, fields, result]), 'base64')
}

/** Waiting for something looks the same each time, and is no loop. */
export function isPolling(call: FinishedCall, hasChildren: () => boolean): boolean {
  if (call.failed) return false
  if (call.tool === 'job_output') return /\[status: (running|stopping)/.test(call.result.slice(-200))
  return (JOB_TOOLS.includes(call.tool) && hasChildren()) || /\bsleep\b/i.test(String(fieldsOf(call).command))
}

function describeCall(call: FinishedCall): string {
  const { command } = fieldsOf(call)
  const action = typeof command === 'string' ? command : (JSON.stringify(call.arguments) ?? '')
  return `${call.tool} ${oneLine(action, 200)}\n→ ${oneLine(call.result, 300)}`
}

/** Counts one agent's steps in a row that only repeated recent calls and got their results again. */
export class Repeats {
  steps = 0
  readonly #recent: string[] = []
  readonly #evidence = new Map<string, string>()
  #isStepCounted = false

  stepStarted(): void {
    this.#isStepCounted = false
  }

  called(call: FinishedCall, signature: string): void {
    const isRepeat = this.#recent.filter((earlier) => earlier === signature).length >= ORDINARY_REPEATS
    if (this.#recent.push(signature) > CALLS_REMEMBERED) this.#recent.shift()
    if (!isRepeat) {
      this.steps = 0
      this.#evidence.clear()
    } else {
      if (!this.#isStepCounted) this.steps++
      this.#evidence.set(signature, describeCall(call))
    }
    this.#isStepCounted = true
  }

  get verdict(): Verdict {
    if (this.steps >= 7) return 'pause'
    return this.steps === 3 && this.#isStepCounted ? 'steer' : 'fine'
  }

  get evidence(): string {
    return [...this.#evidence.values()].slice(0, 4).join('\n\n')
  }
}

/** Counts the times in a row that a task was set going again and nothing new was done for it. */
export class Rounds {
  lastWords = ''
  #barren = 0
  #current: 'unanswered' | 'barren' | 'fruitful' = 'unanswered'
  readonly #seen = new Set<string>()

  started(): void {
    this.#barren = this.barren
    this.#current = 'unanswered'
  }

  /** A round in which the model never answered is not the worker's doing. */
  answered(): void {
    if (this.#current === 'unanswered') this.#current = 'barren'
  }

  progressed(): void {
    this.#current = 'fruitful'
  }

  called(call: FinishedCall, signature: string): void {
    if (call.tool === 'squad_report') {
      const { status, summary } = fieldsOf(call)
      this.lastWords = oneLine(`${status}: ${summary}`, 500)
      // Saying in other words that it is not done is no progress.
      if (status !== 'done') return
    }
    if (this.#seen.has(signature)) return
    if (this.#seen.size >= CALLS_OF_A_TASK) this.#seen.clear()
    this.#seen.add(signature)
    this.progressed()
  }

  /** The current round included. */
  get barren(): number {
    return this.#current === 'fruitful' ? 0 : this.#barren + Number(this.#current === 'barren')
  }

  get verdict(): Verdict {
    if (this.barren >= 4) return 'pause'
    return this.barren >= 2 ? 'steer' : 'fine'
  }
}
