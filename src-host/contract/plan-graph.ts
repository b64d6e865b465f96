// The shape of a plan's graph, for preflight and the canvas alike. It imports nothing, so the panel can bundle it.

export const PLAN_LIMITS = {
  tasks: 300,
  roles: 30,
  bytes: 1024 * 1024,
  objectiveCharacters: 4_000,
  schemas: 25,
  schemaCharacters: 8_000,
  plans: 500,
  recipes: 200,
} as const

export const PATTERNS = ['single', 'parallel', 'pipeline', 'build_review'] as const
export const AIMS = ['speed', 'cost', 'quality'] as const
export const RISKS = ['low', 'medium', 'high'] as const

export interface Linked {
  key: string
  /** These come first, and their results are passed on. */
  blocked_by: string[]
  /** These only come first. */
  after: string[]
}

export const upstreamOf = ({ blocked_by, after }: Linked): string[] => [...blocked_by, ...after]

export interface Graph {
  /** Keys that can run side by side, earliest first. A task on a cycle is placed as if that link were not there. */
  waves: string[][]
  /** The longest chain, by number of tasks. */
  criticalPath: string[]
  /** Each key waits for the next, and the last for the first. */
  cycles: string[][]
}

export function graphOf(tasks: readonly Linked[]): Graph {
  const upstream = new Map(tasks.map((task) => [task.key, upstreamOf(task)]))
  const chains = new Map<string, string[]>()
  const cycles: string[][] = []
  const path: string[] = []

  function chainTo(key: string): string[] {
    const known = chains.get(key)
    if (known || !upstream.has(key)) return known ?? []
    if (path.includes(key)) {
      cycles.push(path.slice(path.indexOf(key)))
      return []
    }
    path.push(key)
    const chain = [...longest(upstream.get(key)?.map(chainTo) ?? []), key]
    path.pop()
    chains.set(key, chain)
    return chain
  }

  const waves: string[][] = []
  for (const { key } of tasks) (waves[chainTo(key).length - 1] ??= []).push(key)
  return { waves, criticalPath: longest([...chains.values()]), cycles }
}

const longest = (chains: string[][]) => chains.reduce((best, chain) => (chain.length > best.length ? chain : best), [])
