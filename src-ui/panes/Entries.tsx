import { Brain, Info, Wrench } from 'lucide-react'
import { memo } from 'react'
import type { ChatEntry } from '../../src-host/contract/chats.ts'
import { CallRow } from '../chat/CallRow.tsx'
import { SQUAD_TOOLS, ToolCard } from '../chat/ToolCard.tsx'
import { useGoTo } from '../shell/destinations.ts'
import { spellOut } from '../ui/format.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './panes.module.css'

interface EntriesProps {
  session: string
  entries: ChatEntry[]
  running: boolean
}

export const Entries = memo(function Entries({ session, entries, running }: EntriesProps) {
  const t = useText(text)
  const goTo = useGoTo()

  // Some providers use a call's id again in a later step, so a result belongs to the nearest call before it.
  const results = new Map<number, Extract<ChatEntry, { kind: 'result' }>>()
  const calls = new Map<string, number>()
  for (const entry of entries) {
    if (entry.kind === 'call') calls.set(entry.id, entry.seq)
    if (entry.kind === 'result') results.set(calls.get(entry.id) ?? -1, entry)
  }

  return entries.map((entry) => {
    const { seq } = entry
    switch (entry.kind) {
      case 'person':
        return <Said key={seq} words={entry.text} note={entry.images > 0 ? t.images(entry.images) : undefined} />
      case 'notice':
        return <CallRow key={seq} icon={Info} title={t.notice} gist={entry.summary} details={[entry.text]} />
      case 'reply':
        return <Reply key={seq} text={entry.text} reasoning={entry.reasoning} />
      case 'call': {
        const result = results.get(seq)
        const state = result?.failed ? 'failed' : !result && running ? 'running' : undefined
        const call = { tool: entry.tool, arguments: entry.arguments, result: result?.text, state } as const
        return SQUAD_TOOLS.some((tool) => tool === entry.tool) ? (
          <ToolCard key={seq} call={call} onOpen={(subject) => goTo({ chat: session, subject })} />
        ) : (
          <CallRow
            key={seq}
            icon={Wrench}
            title={spellOut(entry.tool)}
            gist={entry.target}
            state={state}
            details={[entry.arguments, result?.text]}
          />
        )
      }
      case 'end':
        return entry.how === 'error' ? (
          <Notice key={seq} tone="amber">
            {t.ended.error} {entry.text}
          </Notice>
        ) : (
          <p key={seq} className={css.note}>
            {t.ended[entry.how]}
          </p>
        )
      default:
        return null
    }
  })
})

export function Said({ words, note }: { words: string; note: string | undefined }) {
  return (
    <div className={css.said}>
      {words && <p>{words}</p>}
      {note && <small>{note}</small>}
    </div>
  )
}

export function Reply({ text: words, reasoning }: { text: string; reasoning: string }) {
  const t = useText(text)
  return (
    <>
      {reasoning && <CallRow icon={Brain} title={t.reasoning} gist={reasoning} details={[reasoning]} />}
      {words && <Markdown>{words}</Markdown>}
    </>
  )
}
