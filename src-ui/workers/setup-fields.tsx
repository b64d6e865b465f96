import { useState } from 'react'
import type { PersonaSummary } from '../../src-host/contract/personas.ts'
import type { Access } from '../../src-host/contract/squad.ts'
import { useCatalog, usePersonas } from '../api/queries.ts'
import { Field, FieldRow, Input, Select, type Bound } from '../ui/fields.tsx'
import { lookUp } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

/** No name can be this, since a name is one line. */
const OWN_TEXT = '\n'

/** The library persona that a worker's persona names, if any. */
export function useSavedPersona(): (persona: string) => PersonaSummary | undefined {
  const library = usePersonas().data
  return (persona) => library?.find(({ name }) => name.toLowerCase() === persona.trim().toLowerCase())
}

/** A persona's description, in the page's language if it is one of Squad's own. */
export function useDescription(): (persona: PersonaSummary) => string {
  const t = useText(text)
  return ({ name, built_in, description }) => (built_in && lookUp(t.builtIn, name)) || (description ?? '')
}

export function PersonaField({
  value,
  onChange,
  onSaved,
}: Bound<string> & { onSaved: (saved: PersonaSummary) => void }) {
  const t = useText(text)
  const library = usePersonas().data ?? []
  const savedAs = useSavedPersona()
  const describe = useDescription()
  const [typing, setTyping] = useState(false)
  const choice = typing ? OWN_TEXT : (savedAs(value)?.name ?? (value && OWN_TEXT))
  const choices = [
    { value: '', label: t.noPersona },
    ...library.map((persona) => ({ value: persona.name, label: persona.name, hint: describe(persona) })),
    { value: OWN_TEXT, label: t.ownPersona },
  ]
  function change(persona: string): void {
    onChange(persona)
    const saved = savedAs(persona)
    if (saved) onSaved(saved)
  }
  function choose(chosen: string): void {
    if (chosen === choice) return
    setTyping(chosen === OWN_TEXT)
    change(chosen.trim())
  }
  return (
    <>
      <Field label={t.persona}>
        <Select value={choice} choices={choices} onChange={choose} />
      </Field>
      {choice === OWN_TEXT && (
        <Field label={t.instructions} hint={t.personaHint}>
          <Input rows={3} value={value} onChange={change} onFocus={() => setTyping(true)} />
        </Field>
      )}
    </>
  )
}

/** `persona` is the worker's. A read-only one leaves no choice. */
export function AccessField({ persona = '', ...bound }: Bound<Access> & { persona?: string }) {
  const t = useText(text)
  const mayWrite = useSavedPersona()(persona)?.access !== 'read-only'
  return (
    <Field label={t.access}>
      <Select<Access>
        {...bound}
        choices={[
          ...(mayWrite ? [{ value: 'write' as const, label: t.write }] : []),
          { value: 'read-only', label: t.readOnly },
        ]}
      />
    </Field>
  )
}

/** An empty value stands for the default. */
export function ModelFields({ model, preset }: { model: Bound<string>; preset: Bound<string> }) {
  const t = useText(text)
  const catalog = useCatalog().data
  const choices = (current: string, names: string[] = []) =>
    [...new Set(['', ...names, current])].map((value) => {
      const slash = value.indexOf('/')
      return { value, label: value.slice(slash + 1) || t.default, hint: value.slice(0, Math.max(slash, 0)) }
    })
  return (
    <FieldRow>
      <Field label={t.model}>
        <Select {...model} choices={choices(model.value, catalog?.models)} />
      </Field>
      <Field label={t.preset}>
        <Select {...preset} choices={choices(preset.value, catalog?.presets)} />
      </Field>
    </FieldRow>
  )
}
