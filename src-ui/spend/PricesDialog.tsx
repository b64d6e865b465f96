import { useQuery } from '@tanstack/react-query'
import { Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { MOST_PRICES, TOKEN_KINDS, type Price, type PriceBook } from '../../src-host/contract/spend.ts'
import { useCommand } from '../api/commands.ts'
import { routeQuery, useCatalog } from '../api/queries.ts'
import { closeDialog } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, FieldRow, Input, Select, type Choice } from '../ui/fields.tsx'
import { browserZone } from '../ui/format.ts'
import { text as uiText } from '../ui/locales.ts'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './spend.module.css'

/** A price as it is typed. `model` is `provider/model`. */
type Draft = Record<Exclude<keyof Price, 'provider'>, string> & { id: number }

const BLANK = { from: '', to: '', input: '', output: '', cache_read: '', cache_write: '' }
const providerOf = (model: string) => model.split('/', 1)[0] as string

function toDraft({ provider, model, ...fields }: Price, id: number): Draft {
  const typed = Object.entries(fields).map(([name, value]) => [name, String(value)])
  return { ...BLANK, ...Object.fromEntries(typed), id, model: `${provider}/${model}` }
}

function toPrice(draft: Draft): Price {
  const provider = providerOf(draft.model)
  const rate = (typed: string) => (typed === '' ? undefined : Number(typed))
  return {
    provider,
    model: draft.model.slice(provider.length + 1),
    from: draft.from || undefined,
    to: draft.to || undefined,
    input: Number(draft.input),
    output: Number(draft.output),
    cache_read: rate(draft.cache_read),
    cache_write: rate(draft.cache_write),
  }
}

export function PricesDialog({ usedModels }: { usedModels: string[] }) {
  const t = useText(text)
  const query = useQuery(routeQuery<PriceBook>('prices', null))
  const catalog = useCatalog().data
  const command = useCommand('prices_set')
  const [edits, setEdits] = useState<{ drafts?: Draft[]; currency?: string; time_zone?: string; reprice?: boolean }>({})
  const edit = (changes: typeof edits) => setEdits({ ...edits, ...changes })
  const { drafts = query.data?.prices.map(toDraft), ...settings } = edits

  const named = [...usedModels, ...(catalog?.models ?? []), ...(drafts ?? []).map(({ model }) => model)]
  const models = [...new Set([...named, ...named.map((model) => `${providerOf(model)}/*`)])]
  const choices = models.map((value) => ({
    value,
    label: value.endsWith('/*') ? t.anyModel(providerOf(value)) : value,
  }))
  function add(present: Draft[]): void {
    const model = models.find((candidate) => !present.some((draft) => draft.model === candidate)) ?? models[0] ?? ''
    edit({ drafts: [...present, { ...BLANK, model, id: (present.at(-1)?.id ?? 0) + 1 }] })
  }
  const save = () => drafts && command.mutate({ ...settings, prices: drafts.map(toPrice) }, { onSuccess: closeDialog })

  return (
    <FormDialog title={t.prices} description={t.pricesHint} command={command} onSubmit={save} onClose={closeDialog}>
      <Loaded query={query}>
        {(book) => {
          const present = drafts ?? []
          const zones = new Set(['UTC', browserZone(), 'Asia/Shanghai', book.time_zone])
          return (
            <>
              <FieldRow>
                <Field label={t.currency}>
                  <Input
                    required
                    pattern="[A-Za-z]{3}"
                    maxLength={3}
                    value={edits.currency ?? book.currency}
                    onChange={(currency) => edit({ currency })}
                  />
                </Field>
                <Field label={t.timeZone}>
                  <Select
                    value={edits.time_zone ?? book.time_zone}
                    choices={[...zones].map((zone) => ({ value: zone, label: zone }))}
                    onChange={(time_zone) => edit({ time_zone })}
                  />
                </Field>
              </FieldRow>
              {present.map((draft, index) => (
                <PriceFields
                  key={draft.id}
                  name={t.priceNumber(index + 1)}
                  draft={draft}
                  models={choices}
                  onChange={(changed) => edit({ drafts: present.toSpliced(index, 1, changed) })}
                  onRemove={() => edit({ drafts: present.toSpliced(index, 1) })}
                />
              ))}
              <Button
                icon={Plus}
                className={css.alone}
                disabled={present.length >= MOST_PRICES || models.length === 0}
                onClick={() => add(present)}
              >
                {t.addPrice}
              </Button>
              {book.prices.length > 0 && (
                <Checkbox
                  label={t.reprice}
                  checked={edits.reprice ?? false}
                  onChange={(reprice) => edit({ reprice })}
                />
              )}
            </>
          )
        }}
      </Loaded>
    </FormDialog>
  )
}

interface PriceFieldsProps {
  name: string
  draft: Draft
  models: Choice<string>[]
  onChange: (draft: Draft) => void
  onRemove: () => void
}

function PriceFields({ name, draft, models, onChange, onRemove }: PriceFieldsProps) {
  const t = useText(text)
  const { unknown } = useText(uiText)
  const bind = (field: Exclude<keyof Draft, 'id'>) => ({
    value: draft[field],
    onChange: (value: string) => onChange({ ...draft, [field]: value }),
  })
  return (
    <div role="group" aria-label={name} className={css.price}>
      <div className={css.priceModel}>
        <Field label={t.groups.model}>
          <Select choices={models} {...bind('model')} />
        </Field>
        <IconButton icon={Trash2} label={t.removePrice} onClick={onRemove} />
      </div>
      {TOKEN_KINDS.map((kind) => {
        const required = kind === 'input' || kind === 'output'
        return (
          <Field key={kind} label={t.kinds[kind]}>
            <Input
              type="number"
              min={0}
              step="any"
              required={required}
              placeholder={required ? undefined : unknown}
              {...bind(kind)}
            />
          </Field>
        )
      })}
      <div className={css.priceHours}>
        {(['from', 'to'] as const).map((end) => (
          <Field key={end} label={t[end]} optional>
            <Input type="time" required={Boolean(draft.from || draft.to)} {...bind(end)} />
          </Field>
        ))}
      </div>
    </div>
  )
}
