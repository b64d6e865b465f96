import type { Query } from '@tanstack/react-query'
import type { StreamMessage } from '../../src-host/contract/squad.ts'
import { requiredContext } from '../ui/required-context.ts'
import { patchCards } from './board.ts'
import { queryClient, rosterQuery } from './queries.ts'
import type { Stream } from './stream.ts'

const REFRESH_INTERVAL_MS = 250

/** The queries that decide where cards and lanes are drawn. */
const LAYOUT_PATHS = new Set<unknown>(['cards', 'roster', 'squads'])
const affectsLayout = (query: Query) => LAYOUT_PATHS.has(query.queryKey[0])

const staleSquads = new Set<unknown>()
let refreshing = false
let holds = 0
let followers = 0

export const [StreamProvider, useStream] = requiredContext<Stream>('stream')

/** Keeps the cache current until the returned function is called. */
export function followStream(stream: Stream): () => void {
  const stop = stream.listen(applyMessage)
  followers += 1
  return () => {
    // The panel and the settings page can be open together.
    if (--followers > 0) return
    stop()
    staleSquads.clear()
    void queryClient.invalidateQueries({ refetchType: 'none' })
  }
}

function applyMessage(message: StreamMessage): void {
  if (message.type === 'hello') {
    for (const query of queryClient.getQueryCache().getAll()) staleSquads.add(query.queryKey[1])
    refresh(null)
  } else if (message.type === 'activity') {
    const { squad, worker: name, activity } = message
    const { queryKey } = rosterQuery(squad)
    const roster = queryClient.getQueryState(queryKey)
    if (!roster) return
    if (!roster.data || roster.isInvalidated) return refresh(squad)
    const items = roster.data.items.map((worker) => (worker.name === name ? { ...worker, activity } : worker))
    queryClient.setQueryData(queryKey, { items })
  } else if (message.type !== 'chat') {
    if (message.type === 'change' && message.cards && holds === 0) patchCards(message.squad, message.cards)
    refresh(message.squad)
  }
}

/** Reads a squad's routes again, and those that span all squads. A burst of calls costs one read an interval. */
export function refresh(squad: string | null): void {
  staleSquads.add(squad).add(null)
  if (!refreshing) void refreshUntilCurrent()
}

async function refreshUntilCurrent(): Promise<void> {
  refreshing = true
  while (staleSquads.size > 0) {
    const squads = new Set(staleSquads)
    const predicate = (query: Query) =>
      squads.has(query.queryKey[1]) && query.queryKey[0] !== 'catalog' && !(holds > 0 && affectsLayout(query))
    // A read that is under way may predate the change, so it is followed by another round.
    if (queryClient.isFetching({ predicate }) === 0) staleSquads.clear()
    await queryClient.invalidateQueries({ predicate }, { cancelRefetch: false })
    await new Promise((resolve) => setTimeout(resolve, REFRESH_INTERVAL_MS))
  }
  refreshing = false
}

/** Keeps cards and lanes where they are, for a drag or an unconfirmed move. The returned function catches up. */
export function holdLayout(squad: string): () => void {
  holds += 1
  void queryClient.cancelQueries({ predicate: (query) => affectsLayout(query) && query.state.data !== undefined })
  return () => {
    holds -= 1
    // A drop has enough to draw without starting every read in the same task.
    setTimeout(() => refresh(squad))
  }
}
