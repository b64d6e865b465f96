import {
  AlarmClock,
  Ellipsis,
  Heart,
  History,
  MessageSquare,
  Pause,
  Pencil,
  Play,
  Repeat,
  Trash2,
  Zap,
} from 'lucide-react'
import { memo, useState } from 'react'
import type { ScheduleRun, ScheduleView } from '../../src-host/contract/schedules.ts'
import { useRoute } from '../api/queries.ts'
import { showDialog, showTask } from '../shell/navigation.ts'
import { IconButton } from '../ui/Button.tsx'
import { browserZone } from '../ui/format.ts'
import { Chip } from '../ui/marks.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import { DeleteScheduleDialog, EditScheduleDialog } from './schedule-dialogs.tsx'
import css from './schedules.module.css'
import { useMoment } from './time.ts'

const ICONS = { check_in: MessageSquare, task: Repeat, release: AlarmClock, heartbeat: Heart }

export const ScheduleRow = memo(function ScheduleRow({ schedule }: { schedule: ScheduleView }) {
  const t = useText(text)
  const moment = useMoment()
  const [showsHistory, setShowsHistory] = useState(false)
  const { kind, task, worker, state, ended_because, next_runs, last_run, max_runs, timing, time_zone } = schedule
  const Icon = ICONS[kind]
  const target = worker ?? { check_in: t.orchestrator, heartbeat: t.wholeSquad, task: t.anyWorker, release: null }[kind]
  const firstLine = task ? `#${task.id} ${task.title}` : (schedule.text?.trim().split('\n', 1)[0] ?? '')
  const heartbeat = worker === null ? t.heartbeat : t.heartbeatOf(worker)
  const name = kind === 'heartbeat' ? heartbeat : firstLine
  const facts = [
    schedule.summary,
    timing.type !== 'every' && time_zone !== browserZone() && time_zone,
    kind !== 'heartbeat' && t.kinds[kind],
    (kind !== 'heartbeat' || worker === null) && target,
    max_runs !== null && t.used(schedule.runs, max_runs),
    schedule.created_by === 'orchestrator' && t.byOrchestrator,
  ]
  return (
    <article className={css.row} data-state={state} aria-label={name}>
      <span className={css.emblem} data-tone={state !== 'active' ? 'neutral' : kind === 'heartbeat' ? 'red' : 'blue'}>
        <Icon size={15} />
      </span>
      <div className={css.title}>
        <strong title={schedule.text ?? name}>{name}</strong>
        {state === 'paused' && <Chip tone="amber">{t.paused}</Chip>}
        {ended_because && <Chip>{t.endings[ended_because]}</Chip>}
      </div>
      <div className={css.controls}>
        <IconButton
          icon={History}
          label={t.history}
          aria-expanded={showsHistory}
          onClick={() => setShowsHistory(!showsHistory)}
        />
        <Controls schedule={schedule} name={name} />
      </div>
      <div className={css.details}>
        <p>{facts.filter(Boolean).join(' · ')}</p>
        <dl>
          {next_runs.length > 0 && (
            <>
              <dt>{t.next}</dt>
              <dd className={css.upcoming}>
                {next_runs.map((at) => (
                  <span key={at}>{moment(at)}</span>
                ))}
              </dd>
            </>
          )}
          {(showsHistory || last_run) && (
            <>
              <dt>{showsHistory ? t.history : t.last}</dt>
              <dd>{showsHistory ? <Runs id={schedule.id} /> : last_run && <Run run={last_run} />}</dd>
            </>
          )}
        </dl>
      </div>
    </article>
  )
})

function Controls({ schedule, name }: { schedule: ScheduleView; name: string }) {
  const t = useText(text)
  const update = useAction('schedule_update')
  const { id, state, ended_because } = schedule
  const isOpen = state !== 'ended'
  const canResume = isOpen || ended_because === 'max_runs' || ended_because === 'objective_closed'
  const toggle =
    state === 'active'
      ? ({ icon: Pause, label: t.pause, action: 'pause' } as const)
      : ({ icon: Play, label: isOpen ? t.resume : t.startOver, action: 'resume' } as const)
  return (
    <>
      {canResume && (
        <IconButton
          icon={toggle.icon}
          label={toggle.label}
          onClick={() => update.mutate({ id, action: toggle.action })}
        />
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={t.actions(name)} />}>
        <MenuItem icon={Zap} disabled={!isOpen} onSelect={() => update.mutate({ id, action: 'run' })}>
          {t.runNow}
        </MenuItem>
        <MenuItem
          icon={Pencil}
          disabled={!canResume}
          onSelect={() => showDialog(<EditScheduleDialog schedule={schedule} />)}
        >
          {t.edit}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} onSelect={() => showDialog(<DeleteScheduleDialog id={id} />)}>
          {t.remove}
        </MenuItem>
      </Menu>
    </>
  )
}

function Runs({ id }: { id: number }) {
  const t = useText(text)
  return (
    <Loaded query={useRoute<{ items: ScheduleRun[] }>(`schedules/${id}/runs`)}>
      {({ items }) =>
        items.length === 0 ? t.noRuns : items.map((run, index) => <Run key={items.length - index} run={run} />)
      }
    </Loaded>
  )
}

function Run({ run: { at, outcome, count, late, task, error } }: { run: ScheduleRun }) {
  const t = useText(text)
  return (
    <p className={css.run}>
      <span>{useMoment()(at)}</span>
      <span>
        {t.outcomes[outcome]}
        {count > 1 && ` ×${count}`}
        {task !== null && <button onClick={() => showTask(task)}>#{task}</button>}
        {late && ` · ${t.late}`}
        {error && ` · ${error}`}
      </span>
    </p>
  )
}
