import { BookMarked, ChevronDown, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { PlanDetail, PlanTask, RunView } from '../../../src-host/contract/plans.ts'
import { useRoute, useSquadName } from '../../api/queries.ts'
import { showDialog, showTask } from '../../shell/navigation.ts'
import { STATUS_TONES, StatusChip } from '../../task/status.tsx'
import { Button } from '../../ui/Button.tsx'
import { saveFile } from '../../ui/files.tsx'
import { Chip, Meter } from '../../ui/marks.tsx'
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx'
import { Loaded, Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { LayoutSwitch, PlanGraph, type CardFace } from '../Graph.tsx'
import { Section } from '../parts.tsx'
import css from '../plans.module.css'
import { RecipeDialog, RecoveryDialog } from './dialogs.tsx'
import { text } from './locales.ts'
import { SpendMeters, Timeline } from './Timeline.tsx'

const RUN_ACTIONS = ['cancel_pending', 'stop_running', 'resume', 'cancel_run'] as const

export function Run({ id, detail, tools }: { id: number; detail: PlanDetail; tools: ReactNode }) {
  const t = useText(text)
  const query = useRoute<RunView>(`runs/${id}`)
  return (
    <div className={css.fill}>
      <div className={css.toolbar}>
        {tools}
        <LayoutSwitch />
        <span className={css.grow} />
        {query.data && <RunMenu run={query.data} isMission={detail.mission !== null} />}
      </div>
      {query.data?.timed_out && <Notice tone="amber">{t.timedOut}</Notice>}
      <Loaded query={query}>{(run) => <Progress run={run} />}</Loaded>
    </div>
  )
}

function RunMenu({ run, isMission }: { run: RunView; isMission: boolean }) {
  const t = useText(text)
  const squad = useSquadName()
  const isLive = run.state === 'running'
  const trigger = (
    <Button>
      {t.actions} <ChevronDown size={14} />
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      {isLive &&
        RUN_ACTIONS.map((action) => (
          <MenuItem key={action} onSelect={() => showDialog(<RecoveryDialog run={run.id} action={action} />)}>
            {t.recoveries[action]}…
          </MenuItem>
        ))}
      {isLive && <MenuSeparator />}
      {!isLive && !isMission && (
        <MenuItem icon={BookMarked} onSelect={() => showDialog(<RecipeDialog run={run.id} />)}>
          {t.saveRecipe}…
        </MenuItem>
      )}
      <MenuItem icon={Download} onSelect={() => saveFile(`runs/${run.id}/report`, { squad })}>
        {t.exportReport}
      </MenuItem>
    </Menu>
  )
}

function Progress({ run }: { run: RunView }) {
  const t = useText(text)
  const { plan, items, deviations, criteria_met } = run
  const byKey = new Map(items.map((item) => [item.key, item]))
  const done = items.filter(({ card }) => card.status === 'done').length

  function faceOf({ key, role }: PlanTask): CardFace {
    const item = byKey.get(key)
    if (!item) return { doer: '' }
    const { id, status, assignee } = item.card
    return {
      tone: STATUS_TONES[status],
      doer: assignee ?? role ?? '',
      marks: (
        <>
          {item.attempts.length > 1 && <Chip tone="amber">×{item.attempts.length}</Chip>}
          {item.card.wait_reason?.code === 'plan_approval' ? (
            <Chip tone="amber">{t.needsYou}</Chip>
          ) : (
            <StatusChip status={status} />
          )}
        </>
      ),
      onOpen: () => showTask(id),
    }
  }

  return (
    <div className={css.body}>
      <PlanGraph tasks={plan.tasks} faceOf={faceOf} />
      <div className={css.side}>
        <Section
          title={t.progress}
          action={
            criteria_met !== null && (
              <Chip tone={criteria_met ? 'green' : 'red'}>{criteria_met ? t.met : t.notMet}</Chip>
            )
          }
        >
          <Meter label={t.done(done, items.length)} value={done} max={items.length} tone="green" />
          <SpendMeters spend={run.spend} budget={plan.budget} />
        </Section>
        <Section title={t.deviations}>
          {deviations.length === 0 && <p className={css.muted}>{t.noDeviations}</p>}
          {deviations.map(({ kind, task, title, detail }) => (
            <button key={kind + task} className={css.item} onClick={() => showTask(task)}>
              <span className={css.row}>
                <span className={css.grow}>{`#${task} ${title}`}</span>
                <Chip tone={kind === 'failed' ? 'red' : 'amber'}>{t.kinds[kind](detail)}</Chip>
              </span>
            </button>
          ))}
        </Section>
        <Section title={t.timeline}>
          <Timeline run={run} />
        </Section>
      </div>
    </div>
  )
}
