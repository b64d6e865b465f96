import { useState } from 'react'
import type { RequestPreview } from '../../../src-host/contract/personas.ts'
import { useRoute } from '../../api/queries.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Segmented } from '../../ui/fields.tsx'
import { Verbatim } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { text } from './locales.ts'
import css from './personas.module.css'

const sizeOf = (content: string) => `${(new Blob([content]).size / 1024).toFixed(1)} kB`

export function PreviewDialog({ of, name }: { of: 'worker' | 'persona'; name: string }) {
  const t = useText(text)
  const preview = useRoute<RequestPreview>(`${of}-preview`, { name })
  const [part, setPart] = useState('system')
  return (
    <FormDialog wide title={t.previewTitle(name)} description={t.previewHint[of]} onClose={closeDialog}>
      <Loaded query={preview}>
        {({ system, tools }) => (
          <>
            <div>
              <Segmented
                label={t.preview}
                value={part}
                onChange={setPart}
                choices={[
                  { value: 'system', label: `${t.systemPrompt} · ${sizeOf(system)}` },
                  { value: 'tools', label: `${t.toolCount(tools.length)} · ${sizeOf(JSON.stringify(tools))}` },
                ]}
              />
            </div>
            <div key={part} tabIndex={0} className={css.preview}>
              {part === 'system' ? (
                <Verbatim>{system}</Verbatim>
              ) : (
                tools.map((tool) => (
                  <details key={tool.name}>
                    <summary>{tool.name}</summary>
                    <Verbatim>{`${tool.description}\n\n${JSON.stringify(tool.parameters, null, 2)}`}</Verbatim>
                  </details>
                ))
              )}
            </div>
          </>
        )}
      </Loaded>
    </FormDialog>
  )
}
