import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChartColumn, Download, Gauge, Tag } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { QUANTITIES, type ErrorGroup, type Quantity, type SpendView } from '../../src-host/contract/spend.ts'
import { routeQuery, useSquadName } from '../api/queries.ts'
import { showDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Segmented } from '../ui/fields.tsx'
import { saveFile } from '../ui/files.tsx'
import { useActorName, useAgo } from '../ui/format.ts'
import { Chip, Verbatim } from '../ui/marks.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Breakdown, GROUPINGS, TaskLink, type Grouping } from './Breakdown.tsx'
import { Budgets } from './Budgets.tsx'
import { Chart } from './Chart.tsx'
import { LimitsDialog } from './LimitsDialog.tsx'
import { text } from './locales.ts'
import { PricesDialog } from './PricesDialog.tsx'
import css from './spend.module.css'
import { Totals } from './Totals.tsx'

const PERIODS = ['1', '7', '30'] as const

export function Spend() {
  const t = useText(text)
  const squad = useSquadName()
  const [days, setDays] = useState<(typeof PERIODS)[number]>('1')
  const query = useQuery({
    ...routeQuery<SpendView>('spend', squad, { days }),
    placeholderData: keepPreviousData,
  })
  const periods = PERIODS.map((value) => ({ value, label: t.periods[value] }))
  return (
    <Loaded query={query}>
      {(spend) =>
        spend.total.requests === 0 ? (
          <Empty icon={ChartColumn} title={t.empty} hint={t.emptyHint}>
            <Editors spend={spend} />
          </Empty>
        ) : (
          <div className={css.page}>
            <div className={css.toolbar}>
              <Segmented label={t.period} value={days} choices={periods} onChange={setDays} />
              <div>
                <Editors spend={spend} />
                <Button icon={Download} onClick={() => saveFile('spend/export', { squad })}>
                  {t.exportCsv}
                </Button>
              </div>
            </div>
            <Report spend={spend} />
          </div>
        )
      }
    </Loaded>
  )
}

function Editors({ spend }: { spend: SpendView }) {
  const t = useText(text)
  const models = spend.by_model.map(({ model }) => model)
  return (
    <>
      <Button icon={Gauge} onClick={() => showDialog(<LimitsDialog limits={spend.limits} currency={spend.currency} />)}>
        {t.limits}
      </Button>
      <Button icon={Tag} onClick={() => showDialog(<PricesDialog usedModels={models} />)}>
        {t.prices}
      </Button>
    </>
  )
}

function Report({ spend }: { spend: SpendView }) {
  const t = useText(text)
  const [quantity, setQuantity] = useState<Quantity>('tokens')
  const [by, setBy] = useState<Grouping>('worker')
  const { currency, gauges, errors } = spend
  const quantities = QUANTITIES.map((value) => ({ value, label: t.quantities[value] }))
  const groupings = GROUPINGS.map((value) => ({ value, label: t.groups[value] }))
  return (
    <>
      <Totals usage={spend.period} ever={spend.total} currency={currency} />
      <Section
        title={t.overTime}
        control={<Segmented label={t.chartQuantity} value={quantity} choices={quantities} onChange={setQuantity} />}
      >
        <Chart series={spend.series} quantity={quantity} currency={currency} />
      </Section>
      <Section title={t.budgets}>
        {gauges.length > 0 ? (
          <Budgets gauges={gauges} currency={currency} />
        ) : (
          <p className={css.note}>{t.noBudgets}</p>
        )}
      </Section>
      <Section
        title={t.breakdown}
        control={<Segmented label={t.breakdown} value={by} choices={groupings} onChange={setBy} />}
      >
        <Breakdown spend={spend} by={by} />
      </Section>
      {errors.length > 0 && (
        <Section title={t.errors}>
          {errors.map((error) => (
            <RepeatedError key={error.fingerprint} error={error} />
          ))}
        </Section>
      )}
    </>
  )
}

function Section({ title, control, children }: { title: string; control?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className={css.section}>
      <div className={css.heading}>
        <h3>{title}</h3>
        {control}
      </div>
      {children}
    </section>
  )
}

function RepeatedError({ error }: { error: ErrorGroup }) {
  const actor = useActorName()(error.worker ?? 'orchestrator')
  const ago = useAgo(error.last_at)
  return (
    <div className={css.error}>
      <p>
        <Chip tone="red">× {error.count}</Chip>
        <strong>{error.source}</strong>
        <span className={css.note}>
          {actor} · {ago}
        </span>
        {error.task !== null && <TaskLink id={error.task} />}
      </p>
      <Verbatim>{error.sample}</Verbatim>
    </div>
  )
}
