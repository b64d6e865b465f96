import { useMutation } from '@tanstack/react-query'
import { RotateCcw } from 'lucide-react'
import { useId, useState, type FormEvent } from 'react'
import type { DefaultName, DefaultsView, DefaultView } from '../../src-host/contract/settings.ts'
import { post } from '../api/commands.ts'
import { defaultsQuery, queryClient } from '../api/queries.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Input } from '../ui/fields.tsx'
import { useErrorMessage } from '../ui/format.ts'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { fieldText, text } from './locales.ts'
import css from './settings.module.css'

const IN_SECONDS: DefaultName[] = ['retry_delay_ms', 'burst_ms', 'chat_grace_ms']
const MILLISECONDS = { seconds: 1_000, minutes: 60_000 }

const unitOf = (name: DefaultName) => (IN_SECONDS.includes(name) ? 'seconds' : name.endsWith('_ms') ? 'minutes' : null)

function scaleOf(name: DefaultName): number {
  const unit = unitOf(name)
  return unit ? MILLISECONDS[unit] : 1
}

/** Enough digits to come back to the same millisecond. */
const shown = (name: DefaultName, value: number) => String(Number((value / scaleOf(name)).toFixed(5)))

export function DefaultsForm({ items }: DefaultsView) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  // Only what was edited is sent, so that saving does not undo a change made in another tab.
  const [edits, setEdits] = useState<Partial<Record<DefaultName, string>>>({})
  const save = useMutation({
    mutationFn: (changes: object) => post<DefaultsView>('settings_save', changes),
    onSuccess(saved) {
      queryClient.setQueryData(defaultsQuery.queryKey, saved)
      setEdits({})
    },
  })
  const edited = items.filter(({ name }) => name in edits)

  function submit(event: FormEvent): void {
    event.preventDefault()
    const changes = edited.map(({ name, configured }) => {
      const value = Math.round(Number(edits[name]) * scaleOf(name))
      return [name, value === configured ? null : value]
    })
    save.mutate(Object.fromEntries(changes))
  }

  return (
    <form onSubmit={submit}>
      {items.map((item) => (
        <DefaultRow
          key={item.name}
          item={item}
          value={edits[item.name] ?? shown(item.name, item.value)}
          onChange={(value) => setEdits({ ...edits, [item.name]: value })}
        />
      ))}
      <div className={css.save} data-pinned={edited.length > 0 || save.isSuccess || undefined}>
        {save.error && <Notice tone="red">{errorMessage(save.error)}</Notice>}
        <output className={css.hint}>{edited.length > 0 ? t.unsaved : save.isSuccess && t.saved}</output>
        <Button type="submit" variant="primary" disabled={edited.length === 0} aria-busy={save.isPending}>
          {t.save}
        </Button>
      </div>
    </form>
  )
}

function DefaultRow({
  item,
  value,
  onChange,
}: {
  item: DefaultView
  value: string
  onChange: (value: string) => void
}) {
  const t = useText(text)
  const id = useId()
  const { name, configured, minimum, maximum } = item
  const [label, hint] = useText(fieldText)[name]
  const unit = unitOf(name)
  const usual = shown(name, configured)
  return (
    <div className={css.row}>
      <div>
        <label htmlFor={id}>{label}</label>
        <p id={`${id}-hint`} className={css.hint}>
          {hint}
        </p>
      </div>
      {value !== usual && <IconButton icon={RotateCcw} label={t.reset(usual)} onClick={() => onChange(usual)} />}
      <Input
        id={id}
        required
        type="number"
        aria-describedby={`${id}-unit ${id}-hint`}
        step={unit ? 'any' : 1}
        min={shown(name, minimum)}
        max={Math.floor(maximum / scaleOf(name))}
        value={value}
        onChange={onChange}
      />
      <span id={`${id}-unit`} className={css.unit}>
        {unit && t[unit]}
      </span>
    </div>
  )
}
