import { ArrowLeft, Check, X } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReviewDetail } from '../../src-host/contract/review.ts'
import type { TaskDetail } from '../../src-host/contract/task.ts'
import { useSquadName, useTask } from '../api/queries.ts'
import { showTask } from '../shell/navigation.ts'
import { StatusChip, useProgressText } from '../task/status.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { DrawerSection } from '../ui/dialogs.tsx'
import { Input } from '../ui/fields.tsx'
import { useActorName } from '../ui/format.ts'
import { useDraft } from '../ui/hooks.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { Changes } from './Changes.tsx'
import { Evidence } from './Evidence.tsx'
import { text } from './locales.ts'
import css from './review.module.css'
import { toNote, useComments, useReview } from './state.ts'

export function TaskReview({ id, onBack }: { id: number; onBack: () => void }) {
  const t = useText(text)
  const taskQuery = useTask(id)
  const reviewQuery = useReview(id)
  const back = useRef<HTMLButtonElement>(null)
  useEffect(() => back.current?.focus(), [])
  return (
    <>
      <div className={css.heading}>
        <IconButton ref={back} icon={ArrowLeft} label={t.back} onClick={onBack} />
        <h2 className={css.grow}>
          <button onClick={() => showTask(id)}>
            <span className={css.id}>#{id}</span> {taskQuery.data?.title}
          </button>
        </h2>
        {taskQuery.data && <StatusChip status={taskQuery.data.status} />}
      </div>
      <Loaded query={taskQuery}>
        {(task) => (
          <Loaded query={reviewQuery}>{(review) => <Work task={task} review={review} onDecided={onBack} />}</Loaded>
        )}
      </Loaded>
    </>
  )
}

interface WorkProps {
  task: TaskDetail
  review: ReviewDetail
  onDecided: () => void
}

function Work({ task, review, onDecided }: WorkProps) {
  const t = useText(text)
  const actorName = useActorName()
  const progress = useProgressText(task)
  const { report, author, stage, files, file_count } = review
  const mayDecide = stage === 'reviewing' || stage === 'failed'
  return (
    <>
      <div className={css.work}>
        {report && (
          <DrawerSection title={`${t.report} · ${actorName(String(author))}`}>
            <Markdown>{report}</Markdown>
          </DrawerSection>
        )}
        <DrawerSection title={t.evidence}>
          <Evidence task={task} review={review} />
          {review.checks.length === 0 && !review.standing && <p className={css.muted}>{t.standingHint.unverified}</p>}
        </DrawerSection>
        <DrawerSection title={`${t.changes} · ${t.fileCount(files.length, file_count)}`}>
          <Changes task={task.id} review={review} mayComment={mayDecide} />
        </DrawerSection>
        {mayDecide && <Comments task={task.id} />}
      </div>
      {mayDecide ? (
        <Verdict task={task} review={review} onDecided={onDecided} />
      ) : (
        progress && <p className={`${css.verdict} ${css.muted}`}>{progress}</p>
      )}
    </>
  )
}

function Comments({ task }: { task: number }) {
  const t = useText(text)
  const [comments, setComments] = useComments(task)
  if (comments.length === 0) return null
  return (
    <DrawerSection title={t.comments}>
      {comments.map(({ path, line, text: words }, index) => (
        <div key={index} className={css.row}>
          <p className={css.grow}>
            <code className={css.muted}>
              {path}:{line}
            </code>{' '}
            {words}
          </p>
          <IconButton icon={X} label={t.removeComment} onClick={() => setComments(comments.toSpliced(index, 1))} />
        </div>
      ))}
    </DrawerSection>
  )
}

function Verdict({ task: { id, revision }, review, onDecided }: WorkProps) {
  const t = useText(text)
  const update = useAction('task_update')
  const [comments, setComments] = useComments(id)
  const [summary, setSummary] = useDraft(`review:${useSquadName()}:${id}`)
  const note = toNote(summary, comments)
  // The stream may unmount this before the answer comes, which would drop a callback given to `mutate`.
  function decide(verdict: { action: 'accept' } | { action: 'reject'; note: string }): void {
    const finish = () => {
      setComments([])
      setSummary('')
      onDecided()
    }
    if (!update.isPending) update.mutateAsync({ id, expected_revision: revision, ...verdict }).then(finish, () => {})
  }
  return (
    <div className={css.verdict}>
      <Input rows={1} aria-label={t.note} placeholder={t.note} value={summary} onChange={setSummary} />
      <Button
        variant={note ? 'primary' : 'outline'}
        disabled={!note}
        onClick={() => decide({ action: 'reject', note })}
      >
        {t.requestChanges(comments.length)}
      </Button>
      <Button
        variant={note || review.stage === 'failed' ? 'outline' : 'primary'}
        icon={Check}
        onClick={() => decide({ action: 'accept' })}
      >
        {review.stage === 'failed' ? t.override : t.accept}
      </Button>
    </div>
  )
}
