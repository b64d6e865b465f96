import { ArrowDown, MessageSquare } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ChatPage } from '../../src-host/contract/chats.ts'
import { useOpenChat } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { useErrorMessage } from '../ui/format.ts'
import { Announcement } from '../ui/marks.tsx'
import { Empty, Loaded, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { ChatComposer } from './ChatComposer.tsx'
import { Entries, Reply, Said } from './Entries.tsx'
import { text } from './locales.ts'
import css from './panes.module.css'
import { useChat, useEarlier } from './use-chat.ts'
import { useScrollMemory } from './use-scroll-memory.ts'

const SPOKEN_CHARACTERS = 300

interface ConversationProps {
  session: string
  name: string
  /** DSH is showing a question or a permission request in the chat itself. */
  waiting: boolean | undefined
  mirror: boolean
}

export function Conversation(props: ConversationProps) {
  return <Loaded query={useChat(props.session)}>{(chat) => <LiveChat {...props} chat={chat} />}</Loaded>
}

function LiveChat({ session, name, waiting, mirror, chat }: ConversationProps & { chat: ChatPage }) {
  const t = useText(text)
  const openChat = useOpenChat()
  const errorMessage = useErrorMessage()
  const earlier = useEarlier(session)
  const { entries, partial, queued, running, actions } = chat
  const first = entries[0]?.seq
  const { scroller, onScroll, following, follow } = useScrollMemory(session, first)
  const spoken = useLastReply(chat)
  const readOnly = mirror ? t.mirror : actions.length === 0 && t.readOnly
  return (
    <>
      <div className={css.stage}>
        <div
          ref={scroller}
          role="log"
          // A screen reader would otherwise read every word as it streams in.
          aria-live="off"
          aria-label={t.conversation(name)}
          tabIndex={0}
          className={css.transcript}
          onScroll={onScroll}
        >
          <div className={css.entries}>
            {chat.has_earlier && first !== undefined && (
              <Button variant="ghost" aria-busy={earlier.isPending} onClick={() => earlier.mutate(first)}>
                {t.earlier}
              </Button>
            )}
            {earlier.error && <Notice tone="red">{errorMessage(earlier.error)}</Notice>}
            {entries.length === 0 && !running && <Empty icon={MessageSquare} title={t.blank} hint={t.blankHint} />}
            <Entries session={session} entries={entries} running={running} />
            {partial && <Reply {...partial} />}
            {partial && !partial.text && !partial.reasoning && <p className={css.note}>{t.thinking}</p>}
            {queued.map((message) => (
              <Said key={message.id} note={t.queued} words={message.text} />
            ))}
          </div>
        </div>
        {!following && <IconButton className={css.latest} icon={ArrowDown} label={t.latest} onClick={follow} />}
      </div>
      <div className={css.footer}>
        {waiting && (
          <Notice tone="amber">
            {t.waiting}{' '}
            <button className={css.link} onClick={() => openChat(session)}>
              {t.openChat}
            </button>
          </Notice>
        )}
        {readOnly ? (
          <p className={css.note}>{readOnly}</p>
        ) : (
          <ChatComposer session={session} name={name} running={running} actions={actions} onSent={follow} />
        )}
      </div>
      <Announcement polite>{spoken && `${name}: ${spoken}`}</Announcement>
    </>
  )
}

/** The start of the latest reply that was finished while the pane was open. */
function useLastReply({ entries, running }: ChatPage): string {
  const seen = useRef(entries.at(-1)?.seq ?? -1)
  const [words, setWords] = useState('')
  useEffect(() => {
    const last = entries.at(-1)
    if (running || last?.kind !== 'reply' || last.seq <= seen.current) return
    seen.current = last.seq
    setWords(last.text.slice(0, SPOKEN_CHARACTERS))
  }, [entries, running])
  return words
}
