import type { Finding, PlanDetail, Preflight } from '../../../src-host/contract/plans.ts'
import { Checkbox } from '../../ui/fields.tsx'
import { lookUp, spellOut } from '../../ui/format.ts'
import { Chip } from '../../ui/marks.tsx'
import { Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { useAction } from '../../ui/toasts.tsx'
import { Section } from '../parts.tsx'
import css from '../plans.module.css'
import { findingText, text } from './locales.ts'

const TASKS_NAMED = 6

export function PreflightFindings({ detail, preflight }: { detail: PlanDetail; preflight: Preflight }) {
  const t = useText(text)
  const translations = useText(findingText)
  const accept = useAction('plan_accept')
  const { id, revision, accepted, plan } = detail
  function describe(finding: Finding): string {
    const titles = finding.tasks.map((key) => plan.tasks.find((task) => task.key === key)?.title ?? key)
    const named =
      titles.slice(0, TASKS_NAMED).join(finding.code === 'cycle' ? ' ← ' : ' · ') +
      (titles.length > TASKS_NAMED ? '…' : '')
    return [translations[finding.code]?.(finding.subject) ?? finding.message, named && `(${named})`]
      .filter(Boolean)
      .join(' ')
  }
  return (
    <section className={css.findings} aria-label={t.preflight}>
      {preflight.errors.map((error) => (
        <Notice key={error.id} tone="red">
          {describe(error)}
        </Notice>
      ))}
      {preflight.warnings.map((warning) => (
        <Notice key={warning.id} tone={accepted.includes(warning.id) ? 'neutral' : 'amber'}>
          <Checkbox
            label={t.accept(describe(warning))}
            checked={accepted.includes(warning.id)}
            onChange={(checked) => accept.mutate({ id, revision, warning: warning.id, accept: checked })}
          />
        </Notice>
      ))}
      {preflight.errors.length + preflight.warnings.length === 0 && <Notice tone="green">{t.passed(revision)}</Notice>}
    </section>
  )
}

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
