import { useState } from 'react'
import { LIMIT_SCOPES, QUANTITIES, type Quantity, type SpendLimits } from '../../src-host/contract/spend.ts'
import { useCommand } from '../api/commands.ts'
import { closeDialog } from '../shell/navigation.ts'
import { useAmounts } from '../ui/amounts.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './spend.module.css'

type Edits = Partial<Record<keyof SpendLimits, Partial<Record<Quantity, string>>>>

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]))

export function LimitsDialog({ limits, currency }: { limits: SpendLimits; currency: string }) {
  const t = useText(text)
  const amounts = useAmounts(currency)
  const [edits, setEdits] = useState<Edits>({})
  const command = useCommand('limits_set')
  function save(): void {
    const changes = mapValues(edits, (typed) => mapValues(typed, (value) => (value === '' ? null : Number(value))))
    command.mutate(changes, { onSuccess: closeDialog })
  }
  return (
    <FormDialog title={t.limits} description={t.limitsHint} command={command} onSubmit={save} onClose={closeDialog}>
      {LIMIT_SCOPES.map((scope) => (
        <fieldset key={scope} className={css.limits}>
          <legend>{t.limitScopes[scope]}</legend>
          {QUANTITIES.map((quantity) => {
            const value = edits[scope]?.[quantity] ?? String(limits[scope][quantity] ?? '')
            const unit = {
              tokens: Number(value) >= 1e4 && amounts.of('tokens', Number(value)),
              requests: '',
              cost: t.needsPrices(currency),
            }[quantity]
            return (
              <Field key={quantity} label={t.quantities[quantity]} hint={unit || undefined}>
                <Input
                  type="number"
                  {...(quantity === 'cost' ? { min: 0.0001, step: 'any' } : { min: 1 })}
                  placeholder={t.noLimit}
                  value={value}
                  onChange={(typed) => setEdits({ ...edits, [scope]: { ...edits[scope], [quantity]: typed } })}
                />
              </Field>
            )
          })}
        </fieldset>
      ))}
    </FormDialog>
  )
}
