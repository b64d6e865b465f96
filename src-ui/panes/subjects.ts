import type { SquadView, WorkerView } from '../../src-host/contract/squad.ts'
import { useSquad } from '../api/queries.ts'
import type { ChatListing } from '../dsh/chats.ts'
import { useChatList } from '../dsh/context.ts'
import { folderName } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { hasChat } from '../workers/has-chat.ts'
import type { Binding } from './layout.ts'
import { text } from './locales.ts'

/** A binding, looked up. */
export interface PaneSubject {
  name: string
  /** What kind of chat it is, and where it works. */
  caption: string
  /** Undefined while there is no chat to show. */
  session: string | undefined
  listing: ChatListing | undefined
}

function sessionOf(binding: Binding, squad: SquadView, workers: WorkerView[]): string | undefined {
  if ('session' in binding) return binding.session
  if ('orchestrator' in binding) return squad.orchestrator_session_id ?? undefined
  const worker = workers.find(({ name }) => name === binding.worker)
  return worker && hasChat(worker) ? worker.session_id : undefined
}

export function useSubjects(workers: WorkerView[]): (binding: Binding) => PaneSubject {
  const t = useText(text)
  const squad = useSquad()
  const chats = useChatList()

  function naming(binding: Binding): [name: string, ...caption: (string | null | undefined)[]] {
    const session = sessionOf(binding, squad, workers)
    if ('orchestrator' in binding || session === squad.orchestrator_session_id)
      return [t.orchestrator, squad.name, squad.project && folderName(squad.project)]
    const worker = workers.find((one) =>
      'worker' in binding ? one.name === binding.worker : one.session_id === session,
    )
    if (worker) return [worker.name, worker.project_name, worker.task && `#${worker.task.id} ${worker.task.title}`]
    if ('worker' in binding) return [binding.worker]
    const listing = chats.find(({ id }) => id === session)
    if (listing?.parent) return [listing.title, t.subagentOf(naming({ session: listing.parent })[0])]
    return [listing?.title ?? t.unlisted, listing?.folder && folderName(listing.folder)]
  }

  return (binding) => {
    const [name, ...caption] = naming(binding)
    const session = sessionOf(binding, squad, workers)
    const listing = chats.find(({ id }) => id === session)
    return { name, caption: [...new Set(caption)].filter(Boolean).join(' · '), session, listing }
  }
}
