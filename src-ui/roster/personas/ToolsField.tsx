import { useState, type ReactNode } from 'react'
import type { Access } from '../../../src-host/contract/squad.ts'
import { isCompanion, keepsTool } from '../../../src-host/contract/tool-policy.ts'
import { useCatalog } from '../../api/queries.ts'
import { Checkbox, Field, FieldRow, Select, type Bound } from '../../ui/fields.tsx'
import { useText } from '../../ui/text.ts'
import { text } from './locales.ts'
import css from './personas.module.css'

/** Null stands for the usual tools of the access, whose field comes in as `children`. */
export function ToolsField({
  value,
  onChange,
  access,
  children,
}: Bound<string[] | null> & { access: Access; children: ReactNode }) {
  const t = useText(text)
  const available = (useCatalog().data?.tools ?? []).filter((tool) => !isCompanion(tool))
  // A name that this DSH lacks must stay on screen once it is unticked.
  const [opening] = useState(value ?? [])
  const offered = [...new Set([...available, ...opening, ...(value ?? [])])].filter((tool) =>
    keepsTool(access, [tool], tool),
  )
  return (
    <>
      <FieldRow>
        {children}
        <Field label={t.tools} hint={value ? undefined : t.usualTools[access]}>
          <Select
            value={value ? 'listed' : 'usual'}
            choices={[
              { value: 'usual', label: t.usual },
              { value: 'listed', label: t.listed },
            ]}
            onChange={(choice) =>
              onChange(choice === 'usual' ? null : (value ?? available.filter((tool) => keepsTool(access, null, tool))))
            }
          />
        </Field>
      </FieldRow>
      {value && (
        <fieldset className={css.toolList} aria-label={t.listed}>
          {offered.toSorted().map((tool) => (
            <Checkbox
              key={tool}
              label={tool}
              checked={value.includes(tool)}
              onChange={(checked) => onChange(checked ? [...value, tool] : value.filter((other) => other !== tool))}
            />
          ))}
        </fieldset>
      )}
    </>
  )
}
