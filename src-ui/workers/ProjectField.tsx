import { useState } from 'react'
import { useCatalog, useRoster, useSquad } from '../api/queries.ts'
import { Field, Input, Select } from '../ui/fields.tsx'
import { folderName } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

const OTHER = 'other'

/** The folders to offer, likeliest first: the workers', the orchestrator's, then DSH's other workspaces. */
export function useProjects(): string[] {
  const { project } = useSquad()
  const workers = useRoster().data ?? []
  const workspaces = useCatalog().data?.workspaces ?? []
  const folders = [...workers.map((worker) => worker.project), project, ...workspaces.map(({ path }) => path)]
  return [...new Set(folders.filter((folder) => folder !== null))]
}

export function ProjectField({ value, onChange }: { value: string; onChange: (folder: string) => void }) {
  const t = useText(text)
  const projects = useProjects()
  const [typing, setTyping] = useState(false)
  const listed = !typing && projects.includes(value)
  const choices = projects.map((folder) => ({ value: folder, label: folderName(folder), hint: folder }))
  function choose(choice: string): void {
    setTyping(choice === OTHER)
    onChange(choice === OTHER ? '' : choice)
  }
  return (
    <>
      <Field label={t.project}>
        <Select
          value={listed ? value : OTHER}
          choices={[...choices, { value: OTHER, label: t.otherFolder }]}
          onChange={choose}
        />
      </Field>
      {!listed && (
        <Field label={t.folder} hint={t.folderHint}>
          <Input required value={value} onChange={onChange} onFocus={() => setTyping(true)} />
        </Field>
      )}
    </>
  )
}
