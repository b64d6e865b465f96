/**
 * The entry of `lib/data.js`, which holds whatever this file imports: the query cache, and what decides the first
 * reads. It is ready long before the rest of the panel, as long as it imports no component.
 */
import { followStream } from './api/live.ts'
import { queryClient, squadsQuery } from './api/queries.ts'
import type { Stream } from './api/stream.ts'
import { prefetchBoard } from './board/prefetch.ts'
import type { Dsh } from './dsh/client.ts'
import type { Seat } from './dsh/seat.ts'
import type { Destination } from './shell/destinations.ts'
import { chosenSquad, squadOfChat, useNavigation } from './shell/navigation.ts'

/** Long enough for the panel to open and take over. If it doesn't, what was read is marked stale. */
const FOLLOW_MS = 3000

export interface Page {
  dsh: Dsh
  seat: Seat<Destination>
  stream: Stream
}

/** Fills the cache with what the panel is likely to open on. */
export function readAhead(page: Page): void {
  setTimeout(followStream(page.stream), FOLLOW_MS)
  // The panel reads again what has failed, and reports it.
  readFirstView(page).catch(() => {})
}

async function readFirstView({ dsh, seat }: Page): Promise<void> {
  const { items: squads } = await queryClient.fetchQuery(squadsQuery)
  const { squad: chosen, view } = useNavigation.getState()
  const squad = squadOfChat(squads, dsh.currentChat.get()) ?? chosenSquad(squads, chosen)
  if (squad && view === 'board') await prefetchBoard(squad, seat.state.getState().size !== 'workbench')
}
