import { ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { useRoster } from '../api/queries.ts'
import type { Places } from '../shell/feature.ts'
import { ChecksField, toChecks, toDrafts } from '../task/ChecksField.tsx'
import { Field, Input, Select } from '../ui/fields.tsx'
import { linesIn } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './review.module.css'

export function TermsFields({ task, onChange }: Places['TaskFields']) {
  const t = useText(text)
  const workers = (useRoster().data ?? []).map(({ name }) => name).filter((name) => name !== task?.assignee)
  const [criteria, setCriteria] = useState(task?.criteria?.join('\n') ?? '')
  const [checks, setChecks] = useState(toDrafts(task?.checks ?? []))
  const [review, setReview] = useState(task?.review ?? '')
  const [startsOpen] = useState(criteria !== '' || checks.length > 0 || review !== '')
  const reviewers = [
    { value: '', label: t.reviewers.nobody },
    { value: 'person', label: t.reviewers.person },
    { value: 'orchestrator', label: t.reviewers.orchestrator },
    ...workers.map((name) => ({ value: name, label: name })),
  ]
  return (
    <details className={css.terms} open={startsOpen}>
      <summary className={css.row}>
        <ChevronRight size={14} /> {t.terms}
      </summary>
      <div>
        <Field label={t.criteria} optional hint={t.criteriaHint}>
          <Input
            rows={2}
            value={criteria}
            onChange={(typed) => {
              setCriteria(typed)
              onChange({ criteria: linesIn(typed) })
            }}
          />
        </Field>
        <ChecksField
          label={t.checks}
          hasCriteria={criteria.trim() !== ''}
          value={checks}
          onChange={(drafts) => {
            setChecks(drafts)
            onChange({ checks: toChecks(drafts) })
          }}
        />
        <Field label={t.reviewer}>
          <Select
            value={review}
            choices={reviewers}
            onChange={(chosen) => {
              setReview(chosen)
              onChange({ review: chosen || null })
            }}
          />
        </Field>
      </div>
    </details>
  )
}
