import { Heart } from 'lucide-react'
import { UNIT_MS, type ScheduleView } from '../../src-host/contract/schedules.ts'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useRoute, useSquad } from '../api/queries.ts'
import { browserZone } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './schedules.module.css'

function HeartbeatSwitch({ worker }: { worker: string | null }) {
  const t = useText(text)
  const heartbeats = useRoute<{ items: ScheduleView[] }>('schedules', { kind: 'heartbeat' }).data?.items
  const arm = useAction('schedule')
  const update = useAction('schedule_update')
  const armed = heartbeats?.find((item) => item.worker === worker && item.state === 'active')
  const minutes = armed?.timing.type === 'every' && Math.round(armed.timing.ms / UNIT_MS.minute)
  function toggle(): void {
    if (armed) update.mutate({ id: armed.id, action: 'pause' })
    else arm.mutate({ action: 'heartbeat', worker: worker ?? undefined, time_zone: browserZone() })
  }
  return (
    <button
      type="button"
      role="switch"
      aria-checked={armed !== undefined}
      aria-label={worker === null ? t.heartbeat : t.heartbeatOf(worker)}
      title={worker === null ? t.squadBeatHint : `${t.heartbeatOf(worker)}\n${t.laneBeatHint}`}
      className={css.switch}
      data-tone="red"
      data-place={worker === null ? 'header' : 'lane'}
      onClick={toggle}
    >
      <Heart size={14} />
      {minutes ? t.short(minutes) : worker === null && t.heartbeat}
    </button>
  )
}

/** The squad's heartbeat wakes the orchestrator, so a squad without one has no use for it. */
export const SquadHeartbeat = () => useSquad().orchestrator_session_id !== null && <HeartbeatSwitch worker={null} />

export const LaneHeartbeat = ({ worker }: { worker: WorkerView }) => <HeartbeatSwitch worker={worker.name} />
