import { useMutation } from '@tanstack/react-query'
import { ArrowUp, Square } from 'lucide-react'
import type { KeyboardEvent } from 'react'
import type { ChatAction, SendMode } from '../../src-host/contract/chats.ts'
import { post } from '../api/commands.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Input } from '../ui/fields.tsx'
import { browserZone, useErrorMessage } from '../ui/format.ts'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useDrafts } from './layout.ts'
import { text } from './locales.ts'
import css from './panes.module.css'

interface ChatComposerProps {
  session: string
  name: string
  running: boolean
  actions: ChatAction[]
  onSent: () => void
}

/** Enter sends, after the running turn if there is one. With Ctrl or ⌘ it joins that turn instead. */
export function ChatComposer({ session, name, running, actions, onSent }: ChatComposerProps) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const draft = useDrafts((drafts) => drafts[session] ?? '')
  const edit = (change: (now: string) => string) =>
    useDrafts.setState((drafts) => ({ [session]: change(drafts[session] ?? '') }))
  const stop = useMutation({ mutationFn: () => post('chat_stop', { session }) })
  const sending = useMutation({
    // Messages arrive in the order they were typed.
    scope: { id: session },
    mutationFn: (message: { text: string; mode: SendMode }) =>
      post('chat_send', { ...message, session, time_zone: browserZone() }),
    // A refused message comes back, ahead of whatever was typed meanwhile.
    onError: (_error, message) => edit((now) => [message.text, now].filter(Boolean).join('\n')),
  })
  const ready = draft.trim() !== ''
  const canSteer = running && actions.includes('steer')
  const error = sending.error ?? stop.error

  function send(mode: SendMode): void {
    if (!ready) return
    edit(() => '')
    stop.reset()
    sending.mutate({ text: draft.trim(), mode })
    onSent()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    send(canSteer && (event.ctrlKey || event.metaKey) ? 'steer' : 'queue')
  }

  return (
    <>
      {error && <Notice tone="red">{errorMessage(error)}</Notice>}
      <div className={css.composer}>
        <Input
          rows={1}
          aria-label={t.message(name)}
          placeholder={t.message(name)}
          value={draft}
          onChange={(typed) => edit(() => typed)}
          onKeyDown={onKeyDown}
        />
        {canSteer && ready && (
          <Button title={t.steerHint} onClick={() => send('steer')}>
            {t.steer}
          </Button>
        )}
        {running && <IconButton icon={Square} label={t.stop} className={css.stop} onClick={() => stop.mutate()} />}
        <IconButton
          icon={ArrowUp}
          label={running ? t.queue : t.send}
          className={css.send}
          disabled={!ready}
          onClick={() => send('queue')}
        />
      </div>
    </>
  )
}
