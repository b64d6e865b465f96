import { Users } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useBudgets, useRoster } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { showTask } from '../shell/navigation.ts'
import { useAmounts } from '../ui/amounts.ts'
import { Button } from '../ui/Button.tsx'
import { modelName } from '../ui/format.ts'
import { useScreenfulFirst } from '../ui/hooks.ts'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useActivityText } from '../workers/activity.ts'
import { text as workerText } from '../workers/locales.ts'
import { addWorker } from '../workers/worker-dialogs.tsx'
import { WorkerHeading } from '../workers/WorkerHeading.tsx'
import { DelegationControls } from './Delegation.tsx'
import { text } from './locales.ts'
import css from './roster.module.css'

export function Workers({ onShowTeams }: { onShowTeams: () => void }) {
  const t = useText(text)
  const { add } = useText(workerText)
  return (
    <Loaded query={useRoster()}>
      {(workers) => (
        <>
          {workers.length === 0 ? (
            <Empty icon={Users} title={t.empty} hint={t.emptyHint}>
              <Button variant="primary" onClick={addWorker}>
                {add}
              </Button>
              <Button onClick={onShowTeams}>{t.startTeam}</Button>
            </Empty>
          ) : (
            <WorkerList workers={workers} />
          )}
          <DelegationControls />
        </>
      )}
    </Loaded>
  )
}

function WorkerList({ workers }: { workers: WorkerView[] }) {
  return (
    <ul className={css.workers}>
      {useScreenfulFirst(workers).map((worker) => (
        <WorkerRow key={worker.name} worker={worker} />
      ))}
    </ul>
  )
}

const WorkerRow = memo(function WorkerRow({ worker }: { worker: WorkerView }) {
  const t = useText(text)
  const language = useLanguage()
  const activity = useActivityText(worker.name)
  const amounts = useAmounts(useBudgets()?.currency)
  const { task, model, spend, context_tokens: context, counts } = worker
  const tokens = (count: number | null | undefined) =>
    count ? (
      <>
        {count.toLocaleString(language, { notation: 'compact' })} <span className={css.unit}>{t.tokens}</span>
      </>
    ) : (
      '–'
    )
  return (
    <li className={css.worker} aria-label={worker.name}>
      <WorkerHeading worker={worker} />
      <dl className={css.facts}>
        <Fact label={activity ?? (counts.todo > 0 ? t.queued(counts.todo) : t.task)}>
          {task ? (
            <button className={css.task} title={task.title} onClick={() => showTask(task.id)}>
              #{task.id} {task.title}
            </button>
          ) : (
            <span className={css.none}>{t.noTask}</span>
          )}
        </Fact>
        <Fact label={t.model}>
          <span title={model}>{modelName(model)}</span>
        </Fact>
        <Fact label={t.spend}>
          <span title={spend && t.requests(spend.requests)}>
            {spend?.cost ? (
              <>
                {amounts.of('cost', spend.cost)} <span className={css.unit}>· {tokens(spend.tokens)}</span>
              </>
            ) : (
              tokens(spend?.tokens)
            )}
          </span>
        </Fact>
        <Fact label={t.context}>{tokens(context)}</Fact>
      </dl>
      <div className={css.actions}>
        <Contributions to="RosterActions" props={{ worker }} />
      </div>
    </li>
  )
})

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  )
}
