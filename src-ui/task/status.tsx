import type { Standing } from '../../src-host/contract/review.ts'
import type { Card, TaskStatus } from '../../src-host/contract/task.ts'
import { Chip, type Tone } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { useActivityText } from '../workers/activity.ts'
import { text } from './locales.ts'
import { useWaitText } from './wait-reasons.ts'

export const STATUS_TONES: Record<TaskStatus, Tone> = {
  backlog: 'neutral',
  todo: 'neutral',
  running: 'blue',
  waiting: 'amber',
  review: 'amber',
  done: 'green',
  failed: 'red',
  cancelled: 'neutral',
}

export const STANDING_TONES: Record<Standing, Tone> = {
  passed: 'green',
  failed: 'red',
  not_run: 'amber',
  stale: 'amber',
  overridden: 'amber',
  unverified: 'neutral',
}

export function StatusChip({ status }: { status: TaskStatus }) {
  return <Chip tone={STATUS_TONES[status]}>{useText(text).status[status]}</Chip>
}

export function EvidenceChips({ card: { evidence, outside_scope } }: { card: Card }) {
  const t = useText(text)
  return (
    <>
      {evidence && <Chip tone={STANDING_TONES[evidence]}>{t.standing[evidence]}</Chip>}
      {outside_scope && <Chip tone="amber">{t.outsideCount(outside_scope)}</Chip>}
    </>
  )
}

/** Why a task waits, or else what its worker is doing. */
export function useProgressText({ status, assignee, wait_reason }: Card): string | null {
  const waitText = useWaitText()
  const activity = useActivityText(status === 'running' ? assignee : null)
  return wait_reason ? waitText(wait_reason) : activity
}

/** Whether the task's work was interrupted, so that starting it again is resuming. */
export const isResumable = ({ wait_reason }: Card): boolean =>
  wait_reason?.code === 'stopped' || wait_reason?.code === 'dismissed'
