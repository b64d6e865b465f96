import { FileDiff, Plus } from 'lucide-react'
import { useState } from 'react'
import type { ReviewOverview } from '../../src-host/contract/review.ts'
import type { Card } from '../../src-host/contract/task.ts'
import { useCommand } from '../api/commands.ts'
import { useRoute } from '../api/queries.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { EvidenceChips, StatusChip, useProgressText } from '../task/status.tsx'
import { NewTaskDialog } from '../task/task-dialogs.tsx'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { Project } from './Project.tsx'
import css from './review.module.css'
import { useOpenedReview } from './state.ts'
import { TaskReview } from './TaskReview.tsx'

export function Reviews() {
  const [opened, open] = useOpenedReview()
  const [left, setLeft] = useState<number | null>(null)
  function back(): void {
    setLeft(opened)
    open(null)
  }
  return opened === null ? <Overview left={left} /> : <TaskReview key={opened} id={opened} onBack={back} />
}

/** `left` is the review that was just closed, whose row takes the focus. */
function Overview({ left }: { left: number | null }) {
  const t = useText(text)
  const rows = (cards: Card[]) => cards.map((card) => <Item key={card.id} card={card} autoFocus={card.id === left} />)
  return (
    <Loaded query={useRoute<ReviewOverview>('review')}>
      {({ projects, open, recent, waiting, limit }) => (
        <div className={css.overview}>
          {projects.map((project) => (
            <Project key={project.project} project={project} />
          ))}
          <div className={css.row}>
            <h2 className={css.grow}>{t.open}</h2>
            <Button variant="ghost" onClick={() => showDialog(<LimitDialog limit={limit} />)}>
              {t.limit(waiting, limit)}
            </Button>
          </div>
          {rows(open)}
          {open.length + recent.length === 0 ? (
            <Empty icon={FileDiff} title={t.emptyTitle} hint={t.emptyHint}>
              <Button icon={Plus} onClick={() => showDialog(<NewTaskDialog />)}>
                {t.newTask}
              </Button>
            </Empty>
          ) : (
            open.length === 0 && <p className={css.muted}>{t.emptyTitle}</p>
          )}
          {recent.length > 0 && <h2>{t.recent}</h2>}
          {rows(recent)}
        </div>
      )}
    </Loaded>
  )
}

function Item({ card, autoFocus }: { card: Card; autoFocus: boolean }) {
  const [, open] = useOpenedReview()
  const progress = useProgressText(card)
  return (
    <button
      className={css.item}
      autoFocus={autoFocus && document.activeElement === document.body}
      onClick={() => open(card.id)}
    >
      <span className={css.grow}>
        <span className={css.id}>#{card.id}</span> <strong>{card.title}</strong>
        <span className={css.muted}>{[card.assignee, progress].filter(Boolean).join(' · ')}</span>
      </span>
      <span className={css.chips}>
        <EvidenceChips card={card} />
        <StatusChip status={card.status} />
      </span>
    </button>
  )
}

function LimitDialog({ limit }: { limit: number }) {
  const t = useText(text)
  const save = useCommand('review_limit')
  const [typed, setTyped] = useState(String(limit))
  return (
    <FormDialog
      title={t.limitTitle}
      command={save}
      onSubmit={() => save.mutate({ limit: Number(typed) }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    >
      <Field label={t.limitTitle} hint={t.limitHint}>
        <Input required type="number" min={1} value={typed} onChange={setTyped} />
      </Field>
    </FormDialog>
  )
}
