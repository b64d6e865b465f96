import { WARNING_SHARE, type TaskSpend } from '../../src-host/contract/spend.ts'
import { useBudgets, useRoute } from '../api/queries.ts'
import type { Places } from '../shell/feature.ts'
import { showView, useCompact } from '../shell/navigation.ts'
import { budgetTone, useAmounts } from '../ui/amounts.ts'
import { DrawerSection } from '../ui/dialogs.tsx'
import { Chip, Meter } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Budgets } from './Budgets.tsx'
import { fullestFirst, fullness, useGaugeText } from './gauges.ts'
import { text } from './locales.ts'
import css from './spend.module.css'
import { Totals } from './Totals.tsx'

// Spend as it shows outside its own view.

export const VIEW_ID = 'spend'

/** The squad's day against whichever of its limits is nearest. */
export function SpendToday() {
  const t = useText(text)
  const budgets = useBudgets()
  const amounts = useAmounts()
  const gaugeText = useGaugeText(budgets?.currency)
  const compact = useCompact()
  if (!budgets) return null
  const [gauge] = fullestFirst(budgets.gauges.filter(({ scope }) => scope === 'squad'))
  const label = t.today(gauge ? gaugeText.share(gauge) : t.tokenCount(amounts.used('tokens', budgets.today)))
  const shown = gauge && compact ? gaugeText.brief(gauge) : label
  return (
    <button className={css.widget} aria-label={shown} title={label} onClick={() => showView(VIEW_ID)}>
      {gauge ? (
        <Meter tone={budgetTone(gauge.used, gauge.limit)} label={shown} value={gauge.used} max={gauge.limit} />
      ) : (
        <span className={css.note}>{label}</span>
      )}
    </button>
  )
}

export function LimitWarning() {
  const t = useText(text)
  const budgets = useBudgets()
  const gaugeText = useGaugeText(budgets?.currency)
  const near = fullestFirst(budgets?.gauges ?? []).filter((gauge) => fullness(gauge) >= WARNING_SHARE)
  const [gauge] = near
  if (!gauge) return null
  const describe = fullness(gauge) >= 1 ? t.reached : t.near
  return (
    <Notice tone="amber">
      {describe(gaugeText.owner(gauge), gaugeText.share(gauge))} {near.length > 1 && t.others(near.length - 1)}{' '}
      <button className={css.inline} onClick={() => showView(VIEW_ID)}>
        {t.showSpend}
      </button>
    </Notice>
  )
}

export function SpendChips({ card }: Places['CardChip']) {
  const t = useText(text)
  const amounts = useAmounts()
  return (
    <>
      {card.stuck && <Chip tone="amber">{t.stuck}</Chip>}
      {card.tokens !== undefined && <Chip>{t.tokenCount(amounts.of('tokens', card.tokens))}</Chip>}
    </>
  )
}

export function SpendOfTask({ task }: Places['DrawerSection']) {
  const t = useText(text)
  const spend = useRoute<TaskSpend>(`spend/tasks/${task.id}`).data
  if (!spend?.usage.requests) return null
  return (
    <DrawerSection title={t.spend}>
      <Totals usage={spend.usage} currency={spend.currency} />
      {task.status !== 'done' && <Budgets gauges={spend.gauges} currency={spend.currency} />}
    </DrawerSection>
  )
}
