import { Field as BaseField } from '@base-ui/react/field'
import { Toggle } from '@base-ui/react/toggle'
import { ToggleGroup } from '@base-ui/react/toggle-group'
import clsx from 'clsx'
import { ArrowUp, Check, ChevronDown } from 'lucide-react'
import type { InputHTMLAttributes, KeyboardEvent, ReactNode } from 'react'
import { IconButton } from './Button.tsx'
import { useRest } from './deferred.tsx'
import css from './fields.module.css'
import { text } from './locales.ts'
import popup from './popup.module.css'
import { useText } from './text.ts'

/** Safari ends the composition before it sends the key that ended it, and marks that key with this code. */
const IME_KEY_CODE = 229

/** Enter and Escape belong to the input method while it is composing: they must not submit, close or clear anything. */
function keepKeyFromPage(event: KeyboardEvent): void {
  if (!event.nativeEvent.isComposing && event.keyCode !== IME_KEY_CODE) return
  event.stopPropagation()
  if (event.key === 'Enter' || event.key === 'Escape') event.preventDefault()
}

export interface Bound<Value> {
  value: Value
  onChange: (value: Value) => void
}

interface FieldProps {
  label: string
  optional?: boolean
  hint?: string
  children: ReactNode
}

export function Field({ label, optional, hint, children }: FieldProps) {
  const t = useText(text)
  return (
    <BaseField.Root className={css.field}>
      <BaseField.Label className={css.label}>
        {label} {optional && <small aria-hidden>{t.optional}</small>}
      </BaseField.Label>
      {children}
      {hint && <BaseField.Description className={css.hint}>{hint}</BaseField.Description>}
    </BaseField.Root>
  )
}

export function FieldRow({ children }: { children: ReactNode }) {
  return <div className={css.row}>{children}</div>
}

interface InputProps extends Omit<InputHTMLAttributes<HTMLElement>, 'value' | 'onChange'> {
  value: string
  onChange: (value: string) => void
  /** Makes it a text area of at least this many lines. */
  rows?: number
}

export function Input({ onChange, rows, className, ...rest }: InputProps) {
  return (
    <BaseField.Control
      autoComplete="off"
      {...rest}
      render={rows ? <textarea rows={rows} style={{ minHeight: rows * 20 + 14 }} /> : undefined}
      className={clsx(css.input, className)}
      onValueChange={(value) => onChange(value)}
      onKeyDownCapture={keepKeyFromPage}
    />
  )
}

interface ComposerProps extends Pick<InputProps, 'value' | 'onChange'> {
  label: string
  busy: boolean
  onSend: (message: string) => void
}

/** A short message. Enter sends it, and Shift+Enter adds a line. */
export function Composer({ label, busy, value, onChange, onSend }: ComposerProps) {
  const t = useText(text)
  const ready = !busy && value.trim() !== ''
  const send = () => ready && onSend(value.trim())
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    send()
  }
  return (
    <div className={css.composer}>
      <Input rows={1} aria-label={label} placeholder={label} value={value} onChange={onChange} onKeyDown={onKeyDown} />
      <IconButton icon={ArrowUp} label={t.send} disabled={!ready} onClick={send} />
    </div>
  )
}

export interface Choice<Value> {
  value: Value
  label: string
  hint?: string
}

interface ChoiceProps<Value> extends Bound<Value> {
  choices: Choice<Value>[]
}

/** `label` is for one that stands outside a `Field`. */
export function Select<Value extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<Value> & { label?: string }) {
  const BaseSelect = useRest()?.Select
  if (!BaseSelect) return null
  return (
    <BaseSelect.Root items={choices} value={value} onValueChange={(next) => next !== null && onChange(next)}>
      <BaseSelect.Trigger aria-label={label} className={clsx(css.input, css.select)}>
        <BaseSelect.Value />
        <ChevronDown size={14} />
      </BaseSelect.Trigger>
      <BaseSelect.Portal>
        <BaseSelect.Positioner
          data-squad
          className={popup.positioner}
          alignItemWithTrigger={false}
          align="start"
          sideOffset={4}
        >
          <BaseSelect.Popup className={popup.popup}>
            {choices.map((choice) => (
              <BaseSelect.Item key={choice.value} value={choice.value} className={popup.item}>
                <span className={popup.label}>
                  <BaseSelect.ItemText>{choice.label}</BaseSelect.ItemText>
                  {choice.hint && <small>{choice.hint}</small>}
                </span>
                <BaseSelect.ItemIndicator render={<Check size={15} />}>{null}</BaseSelect.ItemIndicator>
              </BaseSelect.Item>
            ))}
          </BaseSelect.Popup>
        </BaseSelect.Positioner>
      </BaseSelect.Portal>
    </BaseSelect.Root>
  )
}

export function Segmented<Value extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<Value> & { label: string }) {
  return (
    <ToggleGroup
      aria-label={label}
      className={css.segmented}
      value={[value]}
      onValueChange={([next]) => next && onChange(next)}
    >
      {choices.map((choice) => (
        <Toggle key={choice.value} value={choice.value}>
          {choice.label}
        </Toggle>
      ))}
    </ToggleGroup>
  )
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string
  checked: boolean
  onChange: (checked: boolean) => void
}) {
  return (
    <label className={css.checkbox}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  )
}
