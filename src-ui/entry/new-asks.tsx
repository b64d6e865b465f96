import { useEffect, useState } from 'react'
import type { StreamMessage } from '../../src-host/contract/squad.ts'
import type { Stream } from '../api/stream.ts'
import { desktopNotifications } from '../ui/desktop-notifications.ts'
import { useText } from '../ui/text.ts'
import css from './entry.module.css'
import { text } from './locales.ts'

/** Tells of each new ask: to screen readers, and on the desktop if the person has chosen that. */
export function NewAsks({ stream, onOpen }: { stream: Stream; onOpen: (squad: string) => void }) {
  const t = useText(text)
  const [spoken, speak] = useState({ seq: 0, words: '' })
  useEffect(() => {
    function tell(message: StreamMessage, relayed: boolean): void {
      if (message.type !== 'change' || !message.new_ask) return
      const { squad, seq, open_asks } = message
      speak({ seq, words: `${t.newAsk(squad)}. ${t.open(open_asks)}` })
      // Every tab hears of the ask, and the one that holds the connection speaks for all.
      if (relayed || !desktopNotifications.isOn()) return
      const notification = new Notification(t.newAsk(squad), { body: t.open(open_asks), tag: `dsh-squad:${seq}` })
      notification.addEventListener('click', () => {
        window.focus()
        onOpen(squad)
        notification.close()
      })
    }
    return stream.listen(tell)
  }, [stream, onOpen, t])
  return (
    <output className={css.spoken}>
      <span key={spoken.seq}>{spoken.words}</span>
    </output>
  )
}
