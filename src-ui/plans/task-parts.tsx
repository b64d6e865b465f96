import { Workflow } from 'lucide-react'
import type { Recovery } from '../../src-host/contract/plans.ts'
import type { Card, TaskStatus } from '../../src-host/contract/task.ts'
import { showDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { DrawerSection } from '../ui/dialogs.tsx'
import { Chip } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './plans.module.css'
import { RecoveryDialog } from './run/dialogs.tsx'
import { text as runText } from './run/locales.ts'
import { STATE_TONES, useOpenedPlan } from './state.ts'

const UNDER_WAY: Recovery[] = ['stop', 'retry', 'cancel']

const RECOVERIES: Record<TaskStatus, Recovery[]> = {
  backlog: ['retry', 'cancel'],
  todo: ['stop', 'cancel'],
  running: UNDER_WAY,
  waiting: UNDER_WAY,
  review: UNDER_WAY,
  done: ['retry', 'rework'],
  failed: ['retry', 'rework', 'cancel'],
  cancelled: ['retry'],
}

export function MissionChip({ card: { mission } }: { card: Card }) {
  const t = useText(text)
  return mission ? <Chip tone={STATE_TONES[mission]}>{t.missionChip(t.states[mission])}</Chip> : null
}

export function PlanSection({ task: { id, status, plan, run } }: { task: Card }) {
  const t = useText(text)
  const { recoveries } = useText(runText)
  const [, open] = useOpenedPlan()
  if (plan === undefined) return null
  return (
    <DrawerSection title={t.plan}>
      <div className={css.chips}>
        <Button icon={Workflow} onClick={() => open(plan)}>
          {t.openPlan}
        </Button>
        {run !== undefined &&
          RECOVERIES[status].map((action) => (
            <Button key={action} onClick={() => showDialog(<RecoveryDialog run={run} action={action} task={id} />)}>
              {recoveries[action]}…
            </Button>
          ))}
      </div>
    </DrawerSection>
  )
}
