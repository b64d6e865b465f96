import type { PlanDetail } from '../../../src-host/contract/plans.ts'
import { lookUp, spellOut } from '../../ui/format.ts'
import { Chip } from '../../ui/marks.tsx'
import { useText } from '../../ui/text.ts'
import { Section } from '../parts.tsx'
import css from '../plans.module.css'
import { text } from './locales.ts'

const CHANGE_TONES = { added: 'green', removed: 'red', changed: 'blue' } as const

export function Diff({ diff, plan }: { diff: NonNullable<PlanDetail['diff']>; plan: PlanDetail['plan'] }) {
  const t = useText(text)
  return (
    <Section title={t.changesSince(diff.since)}>
      {diff.changes.length === 0 && <p className={css.muted}>{t.noChanges}</p>}
      {diff.changes.map(({ part, name, change, fields }) => (
        <div key={part + name} className={css.change}>
          <p className={css.row}>
            <span className={css.grow}>
              {part === 'plan'
                ? t.settings
                : part === 'role'
                  ? `${t.fields.role} ${name}`
                  : (plan.tasks.find(({ key }) => key === name)?.title ?? name)}
            </span>
            <Chip tone={CHANGE_TONES[change]}>{t.changes[change]}</Chip>
          </p>
          {fields.map(({ field, before, after }) => (
            <p key={field}>
              <span className={css.muted}>{lookUp(t.fields, field) ?? spellOut(field)}</span>{' '}
              {before && <del data-tone="red">{before}</del>} {after && <ins data-tone="green">{after}</ins>}
            </p>
          ))}
        </div>
      ))}
    </Section>
  )
}
