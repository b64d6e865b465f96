import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import { SQUAD_FILE, type SquadFile } from '../../src-host/contract/transfer.ts'
import { runCommand } from '../api/commands.ts'
import { useSquads } from '../api/queries.ts'
import { closeDialog, showSquad } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { FileButton } from '../ui/files.tsx'
import { folderName } from '../ui/format.ts'
import { Meter } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { partsOf } from './parts.ts'
import css from './transfer.module.css'

/** Checks only what this dialog reads. The host checks the rest. */
async function readSquad(picked: File): Promise<SquadFile | undefined> {
  const file = JSON.parse(await picked.text()) as SquadFile
  const isReadable = Object.values(file.tables).every((rows) => rows.every((row) => row instanceof Object))
  return file.format === SQUAD_FILE.format && typeof file.squad.name === 'string' && isReadable ? file : undefined
}

export function ImportSquadDialog() {
  const t = useText(text)
  const squads = useSquads()
  const [picked, setPicked] = useState<{ name: string; file?: SquadFile }>()
  const [name, setName] = useState('')
  const [folders, setFolders] = useState<Record<string, string>>({})
  const [progress, setProgress] = useState(0)
  const [left] = useState(() => new AbortController())
  const file = picked?.file

  async function pick(chosen: File): Promise<void> {
    const read = await readSquad(chosen).catch(() => undefined)
    const { projects = [], tasks = [] } = read?.tables ?? {}
    const paths = new Set([...projects.map(({ path }) => String(path)), ...tasks.map(({ project }) => String(project))])
    setPicked({ name: chosen.name, file: read })
    setFolders(Object.fromEntries([...paths].slice(0, LIMITS.workersPerSquad).map((path) => [path, path])))
  }
  const send = useMutation({
    async mutationFn(whole: SquadFile) {
      const parts = partsOf(whole)
      let upload: string | undefined
      for (const [index, tables] of parts.entries()) {
        left.signal.throwIfAborted()
        setProgress(index / parts.length)
        const part = {
          file: { ...whole, tables },
          name: name.trim() || undefined,
          folders,
          upload,
          more: index < parts.length - 1,
        }
        const answer = await runCommand(null, 'squad_import', part)
        upload = answer.upload
        if (!answer.squad) continue
        await squads.refetch()
        closeDialog()
        showSquad(answer.squad.name)
      }
    },
  })
  const workers = file?.tables.workers?.filter((worker) => worker.closed_at === null).length ?? 0
  return (
    <FormDialog
      title={t.importSquad}
      description={t.importSquadHint}
      submitLabel={t.importCount(0)}
      submitDisabled={!file}
      command={send}
      onSubmit={() => file && send.mutate(file)}
      onClose={() => (left.abort(), closeDialog())}
    >
      <div className={css.file}>
        <FileButton label={t.chooseFile} onPick={pick} />
        <span>{picked?.name}</span>
      </div>
      {picked && !file && <Notice tone="red">{t.notASquad}</Notice>}
      {file && (
        <>
          <Notice tone="blue">{t.holds(file.squad.name, file.tables.tasks?.length ?? 0, workers)}</Notice>
          <Field label={t.name} optional>
            <Input maxLength={LIMITS.nameCharacters} placeholder={file.squad.name} value={name} onChange={setName} />
          </Field>
          {Object.entries(folders).map(([path, now]) => (
            <Field key={path} label={t.folderOf(folderName(path))}>
              <Input required value={now} onChange={(moved) => setFolders({ ...folders, [path]: moved })} />
            </Field>
          ))}
        </>
      )}
      {send.isPending && <Meter tone="blue" label={t.importing} value={progress} max={1} />}
    </FormDialog>
  )
}
