import type { Finding, PlanDetail, Preflight } from '../../../src-host/contract/plans.ts'
import { Checkbox } from '../../ui/fields.tsx'
import { Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { useAction } from '../../ui/toasts.tsx'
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
