import { Ban, MessageSquare, Pencil, Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AttemptView, TaskDetail, TaskLink } from '../../src-host/contract/task.ts'
import { useAsks, useTask, useWorker } from '../api/queries.ts'
import { AskCard } from '../inbox/AskCard.tsx'
import { Contributions } from '../shell/Contributions.tsx'
import { showDialog, showTask, useLayout, useNavigation, useOpenChat } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Drawer, DrawerSection } from '../ui/dialogs.tsx'
import { lookUp, useActorName, useAgo } from '../ui/format.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Avatar, Chip, Excerpt, Verbatim } from '../ui/marks.tsx'
import { Loaded, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { Comments } from './Comments.tsx'
import { isHeld } from './held.ts'
import { text } from './locales.ts'
import { Marks } from './marks.tsx'
import { isResumable, STATUS_TONES, StatusChip, useProgressText } from './status.tsx'
import { EditTaskDialog } from './task-dialogs.tsx'
import css from './task.module.css'

export function TaskDrawer({ id }: { id: number }) {
  const t = useText(text)
  const query = useTask(id)
  const eyebrow = (
    <>
      #{id} {query.data && <StatusChip status={query.data.status} />}
      {query.data?.archived && <Chip>{t.archived}</Chip>}
    </>
  )
  return (
    <Drawer key={id} title={query.data?.title ?? t.task} eyebrow={eyebrow} onClose={() => showTask(null)}>
      <Loaded query={query}>{(task) => <Details task={task} />}</Loaded>
    </Drawer>
  )
}

function Details({ task }: { task: TaskDetail }) {
  const t = useText(text)
  const progress = useProgressText(task)
  const actorName = useActorName()
  return (
    <>
      <Marks task={task} />
      <Actions task={task} />
      {progress && <Notice tone={STATUS_TONES[task.status]}>{progress}</Notice>}
      <TaskAsks id={task.id} />
      <dl className={css.facts}>
        <Fact name={t.worker}>{task.assignee ?? t.anyWorker}</Fact>
        <Fact name={t.project}>{task.project}</Fact>
        {task.persona && <Fact name={t.persona}>{task.persona}</Fact>}
        <Fact name={t.scopes}>{task.write_scopes.join(', ') || t.wholeFolder}</Fact>
        <Fact name={t.createdBy}>
          {actorName(task.created_by)} · <Ago time={task.created_at} />
        </Fact>
      </dl>
      {task.result && (
        <DrawerSection title={t.result}>
          <Markdown>{task.result}</Markdown>
        </DrawerSection>
      )}
      <DrawerSection title={t.description}>
        {task.description ? <Markdown>{task.description}</Markdown> : <p className={css.muted}>{t.noDescription}</p>}
      </DrawerSection>
      <Links title={t.prerequisites} links={task.prerequisites} />
      <Links title={t.dependents} links={task.dependents} />
      <Contributions to="DrawerSection" props={{ task }} />
      <Comments task={task.id} />
      {task.attempts.length > 0 && (
        <DrawerSection title={t.attempts}>
          {task.attempts.toReversed().map((attempt) => (
            <Attempt key={attempt.id} attempt={attempt} result={task.result} />
          ))}
        </DrawerSection>
      )}
    </>
  )
}

function Actions({ task }: { task: TaskDetail }) {
  const t = useText(text)
  const update = useAction('task_update')
  const run = (action: 'reopen' | 'park' | 'cancel') => () => {
    if (!update.isPending) update.mutate({ id: task.id, action, expected_revision: task.revision })
  }
  const reopen = isResumable(task) ? t.resume : lookUp(t.reopen, task.status)
  const closed = task.status === 'done' || task.status === 'cancelled'
  return (
    <div className={css.actions}>
      {reopen && (
        <Button variant={closed ? 'outline' : 'primary'} icon={Play} onClick={run('reopen')}>
          {reopen}
        </Button>
      )}
      {isHeld(task) && (
        <Button icon={Square} onClick={run('park')}>
          {t.stop}
        </Button>
      )}
      <Button icon={Pencil} onClick={() => showDialog(<EditTaskDialog task={task} />)}>
        {t.edit}
      </Button>
      {!closed && (
        <Button icon={Ban} onClick={run('cancel')}>
          {t.cancel}
        </Button>
      )}
    </div>
  )
}

/** The task's open asks, unless Ask me already shows them beside the drawer. */
function TaskAsks({ id }: { id: number }) {
  const { wide } = useLayout()
  const inboxOpen = useNavigation((state) => state.inboxOpen)
  const asks = useAsks().data ?? []
  if (wide && inboxOpen) return null
  return asks.filter((ask) => ask.task?.id === id).map((ask) => <AskCard key={ask.id} ask={ask} />)
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  )
}

const Ago = ({ time }: { time: number }) => useAgo(time)

function Links({ title, links }: { title: string; links: TaskLink[] }) {
  if (links.length === 0) return null
  return (
    <DrawerSection title={title}>
      {links.map(({ id, title: name, status }) => (
        <button key={id} className={css.link} onClick={() => showTask(id)}>
          <span className={css.muted}>#{id}</span> <span className={css.grow}>{name}</span>{' '}
          <StatusChip status={status} />
        </button>
      ))}
    </DrawerSection>
  )
}

function Attempt({ attempt, result }: { attempt: AttemptView; result: string | null }) {
  const t = useText(text)
  const openChat = useOpenChat()
  const { worker, outcome, report, error, last_words, session_id } = attempt
  const chatIsOpen = useWorker(worker)?.session_id === session_id
  const words = report?.summary ?? last_words
  return (
    <div className={css.attempt}>
      <div className={css.attemptHeading}>
        <Avatar name={worker} size={20} />
        <strong>{worker}</strong>
        <span className={css.grow}>
          <span className={css.muted}>
            <Ago time={attempt.started_at} />
          </span>
        </span>
        <Chip tone={outcome === 'done' || outcome === 'failed' ? STATUS_TONES[outcome] : outcome ? 'neutral' : 'blue'}>
          {t.outcome[outcome ?? 'live']}
        </Chip>
        {chatIsOpen && <IconButton icon={MessageSquare} label={t.openChat} onClick={() => openChat(session_id)} />}
      </div>
      {words && words !== result && (
        <Excerpt>
          <Markdown>{words}</Markdown>
        </Excerpt>
      )}
      {report && report.artifacts.length > 0 && <Verbatim>{report.artifacts.join('\n')}</Verbatim>}
      {error && <Verbatim>{error}</Verbatim>}
    </div>
  )
}
