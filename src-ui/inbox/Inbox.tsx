import { Inbox as InboxIcon } from 'lucide-react'
import type { AskView } from '../../src-host/contract/squad.ts'
import { useAsks, useSquad } from '../api/queries.ts'
import { Badge } from '../ui/Badge.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { AskCard } from './AskCard.tsx'
import css from './inbox.module.css'
import { text } from './locales.ts'

export const OpenAsks = () => <Badge count={useSquad().open_asks} />

export function Inbox() {
  const t = useText(text)
  return (
    <Loaded query={useAsks()}>
      {(asks) => {
        if (asks.length === 0) return <Empty icon={InboxIcon} title={t.empty} hint={t.emptyHint} />
        // Oldest first, so that a new ask never slides under a pointer that is about to allow another.
        const cardsFor = (to: AskView['to']) =>
          asks
            .filter((ask) => ask.to === to)
            .toSorted((a, b) => a.id - b.id)
            .map((ask) => <AskCard key={ask.id} ask={ask} />)
        const delegated = cardsFor('orchestrator')
        const heading = delegated.length > 0 ? [<h3 key="heading">{t.withOrchestrator}</h3>] : []
        // One list, so that an ask which passes to the person keeps its focus.
        return <div className={css.list}>{[...cardsFor('person'), ...heading, ...delegated]}</div>
      }}
    </Loaded>
  )
}
