import { Ellipsis, MessageSquare, Pause, Play, Plus, UserRoundX } from 'lucide-react'
import type { WorkerStatus, WorkerView } from '../../src-host/contract/squad.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { showDialog, useOpenChat } from '../shell/navigation.ts'
import { NewTaskDialog } from '../task/task-dialogs.tsx'
import { IconButton } from '../ui/Button.tsx'
import { useElapsed } from '../ui/format.ts'
import { Avatar, Dot, type Tone } from '../ui/marks.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { hasChat } from './has-chat.ts'
import { text } from './locales.ts'
import { CloseWorkerDialog } from './worker-dialogs.tsx'
import css from './workers.module.css'

const TONES: Record<WorkerStatus, Tone> = {
  needs_consent: 'amber',
  starting: 'neutral',
  idle: 'neutral',
  working: 'blue',
  waiting: 'amber',
  stopping: 'neutral',
  chatting: 'green',
  paused: 'amber',
  unavailable: 'red',
}

/** Who a worker is and what state it is in, with its controls. */
export function WorkerHeading({ worker }: { worker: WorkerView }) {
  const t = useText(text)
  const role = [worker.access === 'read-only' && t.readOnly, worker.persona].filter(Boolean).join(' · ')
  return (
    <div className={css.heading}>
      <Avatar name={worker.name} />
      <div className={css.line}>
        <h3>{worker.name}</h3>
        <span className={css.role} title={role}>
          {role}
        </span>
        <Contributions to="LaneControl" props={{ worker }} />
        <Menu trigger={<IconButton className={css.menu} icon={Ellipsis} label={t.actions(worker.name)} />}>
          <WorkerMenuItems worker={worker} />
        </Menu>
      </div>
      <p className={css.line} data-wraps>
        <span className={css.state}>
          <Dot tone={TONES[worker.status]} />
          <span className={css.project} title={worker.project}>
            {worker.project_name}
          </span>
          <span className={css.status}>· {t.status[worker.status]}</span>
        </span>
        {worker.status === 'working' && worker.task && (
          <span>
            <Elapsed since={worker.task.since} />
          </span>
        )}
      </p>
    </div>
  )
}

const Elapsed = ({ since }: { since: number }) => useElapsed(since)

function WorkerMenuItems({ worker }: { worker: WorkerView }) {
  const t = useText(text)
  const openChat = useOpenChat()
  const stop = useAction('stop')
  const resume = useAction('resume')
  const { name, status } = worker
  return (
    <>
      <MenuItem icon={MessageSquare} disabled={!hasChat(worker)} onSelect={() => openChat(worker.session_id)}>
        {t.openChat}
      </MenuItem>
      <MenuItem icon={Plus} onSelect={() => showDialog(<NewTaskDialog assignee={name} />)}>
        {t.newTask}
      </MenuItem>
      {status === 'paused' ? (
        <MenuItem icon={Play} onSelect={() => resume.mutate({ name })}>
          {t.resume}
        </MenuItem>
      ) : (
        <MenuItem icon={Pause} onSelect={() => stop.mutate({ scope: 'worker', name })}>
          {t.pause}
        </MenuItem>
      )}
      <Contributions to="WorkerMenuItems" props={{ worker }} />
      <MenuSeparator />
      <MenuItem icon={UserRoundX} onSelect={() => showDialog(<CloseWorkerDialog name={name} />)}>
        {t.close}
      </MenuItem>
    </>
  )
}
