import { ArrowRight, Pencil, Pin, Trash2, Users } from 'lucide-react'
import type { MessageState, MessageView, NoteView } from '../../src-host/contract/memory.ts'
import { showDialog, showTask } from '../shell/navigation.ts'
import { IconButton } from '../ui/Button.tsx'
import { useActorName, useAgo } from '../ui/format.ts'
import { Avatar, Chip, type Tone } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './memory.module.css'
import { DeleteNoteDialog, NoteDialog } from './note-dialogs.tsx'

export function NoteEntry({ item: note }: { item: NoteView }) {
  const t = useText(text)
  const actorName = useActorName()
  const update = useAction('note_update')
  const { id, worker, pinned, author } = note
  return (
    <article className={css.entry} aria-label={t.note(id)}>
      <div className={css.heading}>
        {worker ? <Avatar name={worker} size={20} /> : <Users size={16} className={css.shared} />}
        <strong>{worker ?? t.shared}</strong>
        <Facts task={note.task} time={note.updated_at}>
          {[author !== worker && t.by(actorName(author)), note.edited && t.edited]}
        </Facts>
        <span className={css.actions}>
          <IconButton
            icon={Pin}
            label={t.pin}
            aria-pressed={pinned}
            onClick={() => update.mutate({ id, pinned: !pinned })}
          />
          <IconButton icon={Pencil} label={t.edit} onClick={() => showDialog(<NoteDialog note={note} />)} />
          <IconButton icon={Trash2} label={t.delete} onClick={() => showDialog(<DeleteNoteDialog note={note} />)} />
        </span>
      </div>
      <p className={css.text}>{note.text}</p>
    </article>
  )
}

const TONES: Record<MessageState, Tone> = {
  waiting: 'blue',
  read: 'green',
  finished: 'neutral',
  moved: 'neutral',
  closed: 'neutral',
}

export function MessageEntry({ item: message }: { item: MessageView }) {
  const t = useText(text)
  const actorName = useActorName()
  return (
    <article className={css.entry}>
      <div className={css.heading}>
        <strong>{actorName(message.from)}</strong>
        <ArrowRight size={13} role="img" aria-label={t.to} />
        <strong>{actorName(message.to)}</strong>
        <Facts task={message.task} time={message.sent_at}>
          {[message.mode === 'steer' && t.steering]}
        </Facts>
        <Chip tone={TONES[message.state]}>{t.states[message.state]}</Chip>
      </div>
      <p className={css.text}>{message.text}</p>
    </article>
  )
}

function Facts({ task, time, children }: { task: number | null; time: number; children: (string | false)[] }) {
  const ago = useAgo(time)
  return (
    <span className={css.facts}>
      {task !== null && (
        <>
          <button type="button" onClick={() => showTask(task)}>
            #{task}
          </button>
          {' · '}
        </>
      )}
      {[...children, ago].filter(Boolean).join(' · ')}
    </span>
  )
}
