import { Trash2 } from 'lucide-react'
import type { CommentView } from '../../src-host/contract/organize.ts'
import { useRoute, useSquadName } from '../api/queries.ts'
import { IconButton } from '../ui/Button.tsx'
import { DrawerSection } from '../ui/dialogs.tsx'
import { Composer } from '../ui/fields.tsx'
import { useAgo } from '../ui/format.ts'
import { useDraft } from '../ui/hooks.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './task.module.css'

export function Comments({ task }: { task: number }) {
  const t = useText(text)
  const query = useRoute<{ items: CommentView[] }>(`tasks/${task}/comments`)
  const add = useAction('task_comment')
  const [draft, setDraft] = useDraft(`comment:${useSquadName()}:${task}`)
  function send(typed: string): void {
    setDraft('')
    // A refused comment comes back, ahead of whatever was typed meanwhile, even if the drawer has closed.
    add.mutateAsync({ id: task, text: typed }).catch(() => setDraft((now) => [typed, now].filter(Boolean).join('\n')))
  }
  return (
    <DrawerSection title={t.comments}>
      <Loaded query={query}>
        {({ items }) => items.map((comment) => <Comment key={comment.id} comment={comment} />)}
      </Loaded>
      <Composer label={t.addComment} busy={add.isPending} value={draft} onChange={setDraft} onSend={send} />
    </DrawerSection>
  )
}

function Comment({ comment }: { comment: CommentView }) {
  const t = useText(text)
  const remove = useAction('comment_delete')
  return (
    <div className={css.comment}>
      <div>
        <Markdown>{comment.text}</Markdown>
        <small className={css.muted}>{useAgo(comment.at)}</small>
      </div>
      <IconButton icon={Trash2} label={t.deleteComment} onClick={() => remove.mutate({ id: comment.id })} />
    </div>
  )
}
