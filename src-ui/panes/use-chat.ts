import { useMutation, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { ChatPage } from '../../src-host/contract/chats.ts'
import { request, type Params } from '../api/http.ts'
import { useStream } from '../api/live.ts'
import { queryClient } from '../api/queries.ts'

const READ_INTERVAL_MS = 80
const ENTRIES_KEPT = 600

/** The second part is no squad's name, so only a reconnection makes a chat stale along with everything else. */
const keyOf = (session: string) => ['chat', undefined, session]

const read = (session: string, range: Params, signal?: AbortSignal) =>
  request<ChatPage>(`chats/${encodeURIComponent(session)}`, range, { signal })

async function readNewer(session: string, signal: AbortSignal): Promise<ChatPage> {
  const known = () => queryClient.getQueryData<ChatPage>(keyOf(session))
  const after = known()?.entries.at(-1)?.seq
  const page = await read(session, { after }, signal)
  const shown = known()
  if (!shown || after === undefined || page.has_earlier) return page
  const all = page.entries.length > 0 ? [...shown.entries, ...page.entries] : shown.entries
  const excess = all.length - Math.max(ENTRIES_KEPT, shown.entries.length)
  return { ...page, entries: excess > 0 ? all.slice(excess) : all, has_earlier: shown.has_earlier || excess > 0 }
}

/** A chat, kept current: the shared event stream says when it has changed, and only what is new is read. */
export function useChat(session: string) {
  const stream = useStream()
  useEffect(() => {
    const filter = { queryKey: keyOf(session) }
    let due = false
    let reading = false
    async function catchUp(): Promise<void> {
      reading = true
      while (due) {
        // A read that is under way may predate the change.
        due = queryClient.isFetching(filter) > 0
        await queryClient.invalidateQueries(filter, { cancelRefetch: false })
        await new Promise((resolve) => setTimeout(resolve, READ_INTERVAL_MS))
      }
      reading = false
    }
    return stream.listen((message) => {
      if (message.type !== 'chat' || message.session !== session) return
      due = true
      if (!reading) void catchUp()
    })
  }, [stream, session])
  return useQuery({
    queryKey: keyOf(session),
    queryFn: ({ signal }) => readNewer(session, signal),
    staleTime: 0,
    structuralSharing: false,
  })
}

export function useEarlier(session: string) {
  return useMutation({
    mutationFn: (before: number) => read(session, { before }),
    onSuccess: ({ entries, has_earlier }, before) =>
      queryClient.setQueryData<ChatPage>(keyOf(session), (shown) =>
        shown?.entries[0]?.seq === before ? { ...shown, has_earlier, entries: [...entries, ...shown.entries] } : shown,
      ),
  })
}
