import { ChevronRight, CircleCheck, CircleDashed, RotateCw } from 'lucide-react'
import type { CheckRun, ReviewDetail } from '../../src-host/contract/review.ts'
import type { TaskDetail } from '../../src-host/contract/task.ts'
import { text as taskText } from '../task/locales.ts'
import { STANDING_TONES } from '../task/status.tsx'
import { Button } from '../ui/Button.tsx'
import { DrawerSection } from '../ui/dialogs.tsx'
import { useActorName } from '../ui/format.ts'
import { Chip, Verbatim } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { OpenReview } from './asks.tsx'
import { text } from './locales.ts'
import css from './review.module.css'
import { useReview } from './state.ts'

const PATHS_NAMED = 10

export function EvidenceSection({ task }: { task: TaskDetail }) {
  const t = useText(text)
  const { data: review } = useReview(task.id)
  const terms = review && review.criteria.length + review.checks.length + review.outside_scope.length
  if (!review || !(terms || review.standing || review.branch || task.review)) return null
  return (
    <DrawerSection title={t.evidence}>
      <Evidence task={task} review={review} />
      {review.file_count > 0 && <OpenReview id={task.id} />}
    </DrawerSection>
  )
}

/** Each criterion, each check with what it printed, and what they were run on. */
export function Evidence({ task, review }: { task: TaskDetail; review: ReviewDetail }) {
  const t = useText(text)
  const actorName = useActorName()
  const recheck = useAction('task_recheck')
  const { standing, evidence, criteria, checks, outside_scope, stage, accepted_by, branch } = review
  const runs = evidence?.runs ?? []
  const unrun = checks.filter(({ command }) => !runs.some((run) => run.command === command))
  const checked = evidence?.commit ?? evidence?.fingerprint
  const mayRecheck =
    runs.length > 0 && (stage === null ? task.status === 'done' && !branch : /reviewing|failed/.test(stage))
  const facts = [
    runs.length > 0 && checked && t.ranOn(checked.slice(0, 8), evidence?.on === 'merged'),
    branch,
    accepted_by ? t.acceptedBy(actorName(accepted_by)) : task.review && t.reviewedBy(actorName(task.review)),
  ].filter(Boolean)
  return (
    <>
      {standing && standing !== 'passed' && <Notice tone={STANDING_TONES[standing]}>{t.standingHint[standing]}</Notice>}
      {evidence?.faults.map((fault) => (
        <Verbatim key={fault}>{fault}</Verbatim>
      ))}
      {outside_scope.length > 0 && (
        <Notice tone="amber">
          {t.outsideFiles(outside_scope.slice(0, PATHS_NAMED).join(', '))}
          {outside_scope.length > PATHS_NAMED && '…'}
        </Notice>
      )}
      {criteria.length > 0 && (
        <ol className={css.criteria}>
          {criteria.map((criterion, index) => (
            <Criterion key={index} {...criterion} isStale={standing === 'stale'} />
          ))}
        </ol>
      )}
      {runs.map((run, index) => (
        <Run key={index} run={run} />
      ))}
      {unrun.map(({ command }, index) => (
        <div key={index} className={css.run}>
          <p className={css.row}>
            <code className={css.grow}>{command}</code> <Chip>{t.pending}</Chip>
          </p>
        </div>
      ))}
      {(facts.length > 0 || mayRecheck) && (
        <div className={css.row}>
          <p className={`${css.grow} ${css.muted}`}>{facts.join(' · ')}</p>
          {mayRecheck && (
            <Button variant="ghost" icon={RotateCw} onClick={() => recheck.mutate({ id: task.id })}>
              {t.recheck}
            </Button>
          )}
        </div>
      )}
    </>
  )
}

function Criterion({
  text: words,
  verified,
  checks,
  isStale,
}: ReviewDetail['criteria'][number] & { isStale: boolean }) {
  const t = useText(text)
  const { standing } = useText(taskText)
  const Icon = verified ? CircleCheck : CircleDashed
  const tone = !verified ? 'neutral' : isStale ? 'amber' : 'green'
  return (
    <li data-tone={tone}>
      <Icon size={15} />
      <div className={css.grow}>
        {words}
        <p className={css.muted}>{checks.length > 0 ? <code>{checks.join(' · ')}</code> : t.uncovered}</p>
      </div>
      <Chip tone={tone}>{!verified ? t.notVerified : isStale ? standing.stale : t.verified}</Chip>
    </li>
  )
}

function Run({ run: { command, outcome, exit_code, timed_out, duration_ms, output } }: { run: CheckRun }) {
  const t = useText(text)
  return (
    <details className={css.run} open={outcome !== 'passed'}>
      <summary className={css.row}>
        <ChevronRight size={14} />
        <code className={css.grow}>{command}</code>
        <span className={css.muted}>
          {timed_out ? t.timedOut : t.exit(exit_code)} ·{' '}
          {t.seconds((duration_ms / 1000).toFixed(duration_ms < 1000 ? 2 : 1))}
        </span>
        <Chip tone={STANDING_TONES[outcome]}>{t.outcome[outcome]}</Chip>
      </summary>
      <pre tabIndex={0}>{output || t.noOutput}</pre>
    </details>
  )
}
