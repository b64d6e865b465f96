import { X } from 'lucide-react'
import { AIMS, PATTERNS, upstreamOf, type Linked } from '../../../src-host/contract/plan-graph.ts'
import type { Plan } from '../../../src-host/contract/plans.ts'
import { QUANTITIES } from '../../../src-host/contract/spend.ts'
import { useProjects } from '../../workers/ProjectField.tsx'
import { IconButton } from '../../ui/Button.tsx'
import { Field, FieldRow, Input, Segmented, Select, type Bound } from '../../ui/fields.tsx'
import { folderName } from '../../ui/format.ts'
import { useText } from '../../ui/text.ts'
import css from '../plans.module.css'
import { linked, type TypedBudget } from './changes.ts'
import { text } from './locales.ts'

export function StyleFields({ pattern, aim }: { pattern: Bound<Plan['pattern']>; aim: Bound<Plan['aim']> }) {
  const t = useText(text)
  return (
    <FieldRow>
      <Field label={t.fields.pattern}>
        <Select {...pattern} choices={PATTERNS.map((value) => ({ value, label: t.patterns[value] }))} />
      </Field>
      <Field label={t.fields.aim}>
        <Select {...aim} choices={AIMS.map((value) => ({ value, label: t.aims[value] }))} />
      </Field>
    </FieldRow>
  )
}

export function LimitField({ label, step = 1, ...bound }: Bound<string> & { label: string; step?: number }) {
  return (
    <Field label={label}>
      <Input {...bound} type="number" min={step} step={step} placeholder={useText(text).noLimit} />
    </Field>
  )
}

export function BudgetFields({ value, onChange }: Bound<TypedBudget>) {
  const t = useText(text)
  return (
    <div className={css.columns}>
      {QUANTITIES.map((quantity) => (
        <LimitField
          key={quantity}
          label={t.budgets[quantity]}
          step={quantity === 'cost' ? 0.0001 : 1}
          value={value[quantity]}
          onChange={(typed) => onChange({ ...value, [quantity]: typed })}
        />
      ))}
    </div>
  )
}

/** An empty value leaves the choice to Squad. */
export function ProjectChoice(bound: Bound<string>) {
  const t = useText(text)
  const folders = [...new Set(['', ...useProjects(), bound.value])]
  return (
    <Field label={t.fields.project}>
      <Select
        {...bound}
        choices={folders.map((value) => ({ value, label: folderName(value) || t.usualProject, hint: value }))}
      />
    </Field>
  )
}

export function LinkKind({
  label,
  passes,
  onChange,
}: {
  label: string
  passes: boolean
  onChange: (passes: boolean) => void
}) {
  const t = useText(text)
  return (
    <Segmented
      label={label}
      value={passes ? 'passes' : 'orders'}
      choices={[
        { value: 'passes', label: t.passes },
        { value: 'orders', label: t.orders },
      ]}
      onChange={(kind) => onChange(kind === 'passes')}
    />
  )
}

export function LinksField({ plan, value, onChange }: Bound<Linked> & { plan: Plan }) {
  const t = useText(text)
  const titles = new Map(plan.tasks.map(({ key, title }) => [key, title]))
  const links = upstreamOf(value)
  const others = [...titles].filter(([key]) => key !== value.key && !links.includes(key))
  return (
    <fieldset className={css.links}>
      <legend>{t.waitsFor}</legend>
      {links.toSorted().map((from) => {
        const title = titles.get(from) ?? from
        return (
          <div key={from} className={css.row}>
            <span className={css.grow}>{title}</span>
            <LinkKind
              label={title}
              passes={value.blocked_by.includes(from)}
              onChange={(passes) => onChange(linked(value, from, passes))}
            />
            <IconButton icon={X} label={t.unlink(title)} onClick={() => onChange(linked(value, from, null))} />
          </div>
        )
      })}
      <Select
        label={t.addLink}
        value=""
        choices={[{ value: '', label: t.addLink }, ...others.map(([key, label]) => ({ value: key, label }))]}
        onChange={(from) => from && onChange(linked(value, from, true))}
      />
    </fieldset>
  )
}
