import type { ReactNode } from 'react'
import { QUANTITIES, TOKEN_KINDS, type SpendView, type Usage } from '../../src-host/contract/spend.ts'
import { showTask, useCompact } from '../shell/navigation.ts'
import { useAmounts } from '../ui/amounts.ts'
import { useActorName } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './spend.module.css'

export const GROUPINGS = ['worker', 'model', 'task'] as const
export type Grouping = (typeof GROUPINGS)[number]

export function Breakdown({ spend, by }: { spend: SpendView; by: Grouping }) {
  const t = useText(text)
  const amounts = useAmounts(spend.currency)
  const actorName = useActorName()
  const kinds = useCompact() ? [] : TOKEN_KINDS
  const rows: (Usage & { key: string | number; name: ReactNode })[] = {
    worker: spend.by_worker.map((row) => ({
      ...row,
      key: row.worker ?? '',
      name: actorName(row.worker ?? 'orchestrator'),
    })),
    model: spend.by_model.map((row) => ({ ...row, key: row.model, name: row.model })),
    task: spend.by_task.map((row) => ({ ...row, key: row.id, name: <TaskLink id={row.id} title={row.title} /> })),
  }[by]
  if (rows.length === 0) return <p className={css.note}>{t.nothingInPeriod}</p>
  return (
    <>
      <table className={css.table}>
        <thead>
          <tr>
            <th>{t.groups[by]}</th>
            {kinds.map((kind) => (
              <th key={kind}>{t.kinds[kind]}</th>
            ))}
            {QUANTITIES.map((quantity) => (
              <th key={quantity}>{t.quantities[quantity]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, ...usage }) => (
            <tr key={key}>
              <th scope="row">{name}</th>
              {kinds.map((kind) => (
                <td key={kind} className={css.note}>
                  {amounts.of('tokens', usage[`${kind}_tokens`])}
                </td>
              ))}
              {QUANTITIES.map((quantity) => (
                <td key={quantity}>{amounts.used(quantity, usage)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {by === 'task' && <p className={css.note}>{t.tasksNote}</p>}
    </>
  )
}

export function TaskLink({ id, title }: { id: number; title?: string }) {
  return (
    <button className={css.link} onClick={() => showTask(id)}>
      #{id} {title}
    </button>
  )
}
