import { Toggle } from '@base-ui/react/toggle'
import { ToggleGroup } from '@base-ui/react/toggle-group'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { ScheduleKind, TimingPreview } from '../../src-host/contract/schedules.ts'
import { routeQuery, useSquadName } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import { Field, FieldRow, Input, Segmented, Select } from '../ui/fields.tsx'
import { useErrorMessage } from '../ui/format.ts'
import { useDebounced } from '../ui/hooks.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './schedules.module.css'
import { useMoment } from './time.ts'
import { UNITS, WHEN_TYPES, whenOf, type WhenForm, type WhenType } from './when.ts'

export const TYPES_OF: Record<ScheduleKind, readonly WhenType[]> = {
  check_in: WHEN_TYPES,
  task: WHEN_TYPES,
  release: ['after', 'at'],
  heartbeat: ['every'],
}

interface WhenFieldsProps {
  kind: ScheduleKind
  timeZone: string
  value: WhenForm
  onChange: (value: WhenForm) => void
}

export function WhenFields({ kind, timeZone, value, onChange }: WhenFieldsProps) {
  const t = useText(text)
  const { type } = value
  const bind = <Name extends keyof WhenForm>(name: Name) => ({
    value: value[name],
    onChange: (next: WhenForm[Name]) => onChange({ ...value, [name]: next }),
  })
  const types = TYPES_OF[kind].map((name) => ({ value: name, label: t.types[name] }))
  return (
    <>
      {types.length > 1 && (
        <div className={css.types}>
          <Segmented label={t.when} choices={types} {...bind('type')} />
        </div>
      )}
      {(type === 'after' || type === 'every') && (
        <FieldRow>
          <Field label={t.length[type]}>
            <Input required type="number" min={0} step="any" {...bind('count')} />
          </Field>
          <Field label={t.unit}>
            <Select choices={UNITS.map((unit) => ({ value: unit, label: t.units[unit] }))} {...bind('unit')} />
          </Field>
        </FieldRow>
      )}
      {type === 'at' && (
        <Field label={t.moment}>
          <Input required type="datetime-local" {...bind('moment')} />
        </Field>
      )}
      {type === 'weekly' && (
        <ToggleGroup
          multiple
          aria-label={t.days}
          className={css.days}
          value={value.days}
          onValueChange={bind('days').onChange}
        >
          {Object.entries(t.weekdays).map(([day, label]) => (
            <Toggle key={day} value={day} data-tone="blue">
              {label}
            </Toggle>
          ))}
        </ToggleGroup>
      )}
      {(type === 'daily' || type === 'weekly') && (
        <Field label={t.time}>
          <Input required type="time" {...bind('time')} />
        </Field>
      )}
      {type === 'cron' && (
        <Field label={t.pattern} hint={t.patternHint}>
          <Input required spellCheck={false} className={css.pattern} {...bind('pattern')} />
        </Field>
      )}
      <Preview kind={kind} timeZone={timeZone} when={whenOf(value)} />
    </>
  )
}

/** The host reads the time, so the form shows exactly what would be set. */
function Preview({ kind, timeZone, when: typed }: { kind: ScheduleKind; timeZone: string; when: string | undefined }) {
  const t = useText(text)
  const moment = useMoment()
  const errorMessage = useErrorMessage()
  const when = useDebounced(typed, 150)
  const params = { when, kind, time_zone: timeZone, lang: useLanguage() }
  const { data, error } = useQuery({
    ...routeQuery<TimingPreview>('schedule-preview', useSquadName(), params),
    enabled: when !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const problem = typed === undefined ? t.incomplete : error && errorMessage(error)
  return (
    <output className={css.preview} data-tone={problem ? 'amber' : 'neutral'}>
      {problem ||
        (data && (
          <>
            <strong>
              {data.summary} <small>{data.time_zone}</small>
            </strong>
            <span>{data.next_runs.map(moment).join(' · ')}</span>
          </>
        ))}
    </output>
  )
}
