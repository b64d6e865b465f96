import { ChevronDown, ChevronsUp, ChevronUp } from 'lucide-react'
import { PRIORITIES, type Priority } from '../../src-host/contract/task.ts'
import { useRoute } from '../api/queries.ts'
import { Field, Input, Select } from '../ui/fields.tsx'
import { Chip } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './task.module.css'

const SUGGESTIONS = 12

const LOOKS = {
  urgent: { tone: 'red', Icon: ChevronsUp },
  high: { tone: 'amber', Icon: ChevronUp },
  low: { tone: 'neutral', Icon: ChevronDown },
} as const

/** A task's priority, unless it is normal, and its first few labels. */
export function Marks({
  task: { priority, labels },
  most = labels.length,
}: {
  task: { priority: Priority; labels: string[] }
  most?: number
}) {
  const t = useText(text)
  const look = priority === 'normal' ? undefined : LOOKS[priority]
  if (!look && labels.length === 0) return null
  return (
    <div className={css.marks}>
      {look && (
        <Chip tone={look.tone}>
          <look.Icon size={12} />
          {t.priorities[priority]}
        </Chip>
      )}
      {labels.slice(0, most).map((label) => (
        <span key={label} className={css.label}>
          {label}
        </span>
      ))}
      {labels.length > most && <span className={css.label}>+{labels.length - most}</span>}
    </div>
  )
}

export const useLabels = (): string[] => useRoute<{ items: string[] }>('labels').data?.items ?? []

export const splitLabels = (typed: string): string[] =>
  typed
    .split(/[,，、]/)
    .map((label) => label.trim())
    .filter(Boolean)

export function LabelsField({ value, onChange }: { value: string; onChange: (typed: string) => void }) {
  const t = useText(text)
  const chosen = splitLabels(value)
  const others = useLabels()
    .filter((label) => !chosen.includes(label))
    .slice(0, SUGGESTIONS)
  return (
    <Field label={t.labels} optional>
      <Input placeholder={t.labelsHint} value={value} onChange={onChange} />
      {others.length > 0 && (
        <div className={css.marks}>
          {others.map((label) => (
            <button
              key={label}
              type="button"
              className={css.label}
              onClick={() => onChange([...chosen, label].join(', '))}
            >
              + {label}
            </button>
          ))}
        </div>
      )}
    </Field>
  )
}

export function PriorityField(props: { value: Priority; onChange: (priority: Priority) => void }) {
  const t = useText(text)
  return (
    <Field label={t.priority}>
      <Select {...props} choices={PRIORITIES.map((value) => ({ value, label: t.priorities[value] }))} />
    </Field>
  )
}
