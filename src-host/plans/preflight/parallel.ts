import { relative } from 'node:path'
import { upstreamOf, type Graph } from '../../contract/plan-graph.ts'
import type { PlanTask } from '../../contract/plans.ts'
import { foldersOf } from '../../dispatch/claims.ts'
import { scopeRoots } from '../../dispatch/scopes.ts'
import { listed } from '../../engine/text.ts'
import type { Cast } from './casting.ts'
import type { Findings } from './findings.ts'

/** Sets of tasks are bit masks, so that comparing every pair stays cheap. */
class Order {
  readonly #bits = new Map<string, bigint>()
  readonly #before = new Map<string, bigint>()

  constructor(tasks: readonly PlanTask[], { waves }: Graph) {
    const upstream = new Map(tasks.map((task) => [task.key, upstreamOf(task)]))
    for (const [index, key] of waves.flat().entries()) {
      const bit = 1n << BigInt(index)
      const before = (upstream.get(key) ?? []).reduce((all, link) => all | (this.#before.get(link) ?? 0n), bit)
      this.#bits.set(key, bit)
      this.#before.set(key, before)
    }
  }

  /** The tasks of either list that are neither before nor after some task of the other. */
  unordered(some: readonly string[], others: readonly string[]): string[] {
    const found = new Set<string>()
    for (const one of some) {
      for (const other of others)
        if (!this.#precedes(one, other) && !this.#precedes(other, one)) found.add(one).add(other)
    }
    return [...found]
  }

  #precedes(one: string, other: string): boolean {
    return ((this.#before.get(other) ?? 0n) & (this.#bits.get(one) ?? 0n)) !== 0n
  }
}

const keysOf = (casts: readonly Cast[]) => [...new Set(casts.map(({ task }) => task.key))]

/** Warns of tasks that the graph lets run together, but that will have to take turns. */
export function checkParallelTasks(findings: Findings, casts: readonly Cast[], graph: Graph): void {
  const tasks = casts.map(({ task }) => task)
  const order = new Order(tasks, graph)
  checkScopes(findings, casts, order)
  checkKeptRoles(findings, casts, order)
}

function checkScopes(findings: Findings, casts: readonly Cast[], order: Order): void {
  const claims = casts
    .filter(({ access }) => access === 'write')
    .flatMap((cast) => scopeRoots(cast.project, cast.scopes).map((root) => ({ root, cast })))
  const holders = Map.groupBy(claims, ({ root }) => root)
  const within = Map.groupBy(
    claims.flatMap(({ root, cast }) =>
      [...foldersOf(root)].flatMap((above) => (holders.has(above) ? { above, cast } : [])),
    ),
    ({ above }) => above,
  )
  const warned = new Set<string>()
  for (const [root, held] of holders) {
    const [own = [], inside = []] = [held, within.get(root) ?? []].map((list) => keysOf(list.map(({ cast }) => cast)))
    if (warned.has(`${own}/${inside}`)) continue
    warned.add(`${own}/${inside}`)
    const tasks = order.unordered(own, inside)
    if (tasks.length === 0) continue
    const subject = relative(String(held[0]?.cast.project).toLowerCase(), root) || '.'
    const message = `${listed(tasks)} could run together, but their write scopes overlap in ${subject === '.' ? 'the whole folder' : subject}. Order them, or narrow their scopes.`
    findings.warn('overlap', { tasks, subject, message })
  }
}

function checkKeptRoles(findings: Findings, casts: readonly Cast[], order: Order): void {
  const kept = Map.groupBy(
    casts.filter(({ hire }) => hire?.kept),
    ({ name }) => name,
  )
  for (const [subject, own] of kept) {
    const tasks = order.unordered(keysOf(own), keysOf(own))
    if (tasks.length > 0)
      findings.warn('takes_turns', {
        tasks,
        subject,
        message: `The role "${subject}" keeps its context, so its tasks take turns.`,
      })
  }
}
