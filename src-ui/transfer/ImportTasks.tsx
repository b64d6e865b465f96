import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { TaskImport } from '../../src-host/contract/transfer.ts'
import { useCommand } from '../api/commands.ts'
import { request } from '../api/http.ts'
import { useSquadName } from '../api/queries.ts'
import { closeDialog, showView } from '../shell/navigation.ts'
import { Marks } from '../task/marks.tsx'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, Input, Select } from '../ui/fields.tsx'
import { FileButton } from '../ui/files.tsx'
import { useErrorMessage } from '../ui/format.ts'
import { useDebounced, useDraft } from '../ui/hooks.ts'
import { Loading, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { toast } from '../ui/toasts.tsx'
import { ProjectField, useProjects } from '../workers/ProjectField.tsx'
import { text } from './locales.ts'
import css from './transfer.module.css'

const TYPING_MS = 250
const ROWS_SHOWN = 100
/** What still fits in a request once it is in base64. */
const LARGEST_FILE_MB = 7
const ENCODINGS = [
  'windows-1252',
  'gb18030',
  'big5',
  'shift_jis',
  'euc-kr',
  'windows-1250',
  'windows-1251',
  'macintosh',
]

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

export function ImportTasksDialog() {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const squad = useSquadName()
  const projects = useProjects()
  const [typed, setTyped] = useDraft(`import:${squad}`)
  const [file, setFile] = useState<{ name: string; bytes: string; encoding?: string }>()
  const [fileProblem, setFileProblem] = useState<string>()
  const [chosenProject, setProject] = useState<string>()
  const [includeFinished, setIncludeFinished] = useState(false)
  const project = chosenProject ?? projects[0] ?? ''

  const source = file ? { file: file.bytes, encoding: file.encoding } : { text: typed }
  const input = { ...source, project: project || undefined, include_finished: includeFinished }
  const body = JSON.stringify({ ...input, preview: true })
  const settled = useDebounced(body, TYPING_MS)
  const hasSource = file !== undefined || typed.trim() !== ''
  const preview = useQuery({
    queryKey: ['task_import', 'preview', settled],
    queryFn: ({ signal }) =>
      request<TaskImport>(
        'commands/task_import',
        { squad },
        { method: 'POST', headers: { 'content-type': 'application/json' }, body: settled, signal },
      ),
    enabled: hasSource && settled === body,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const isCurrent = hasSource && settled === body && !preview.isPlaceholderData
  const count = (hasSource && preview.data?.tasks.length) || 0
  const add = useCommand('task_import')

  function pick(picked: File): void {
    setFileProblem(undefined)
    if (picked.size > LARGEST_FILE_MB * 1024 ** 2) return setFileProblem(t.tooLarge(LARGEST_FILE_MB))
    toBase64(picked).then(
      (bytes) => setFile({ name: picked.name, bytes }),
      (error: Error) => setFileProblem(error.message),
    )
  }
  function onSuccess({ tasks }: TaskImport): void {
    setTyped('')
    closeDialog()
    showView('board')
    toast(t.imported(tasks.length), t.importedHint)
  }
  const encoding = file && (file.encoding ?? preview.data?.encoding)
  const problem = fileProblem ?? (isCurrent && preview.error ? errorMessage(preview.error) : undefined)
  return (
    <FormDialog
      title={t.importTasks}
      description={t.importTasksHint}
      submitLabel={t.importCount(count)}
      submitDisabled={!isCurrent || count === 0}
      command={add}
      onSubmit={() => add.mutate(input, { onSuccess })}
      onClose={closeDialog}
    >
      {!file && (
        <Input
          rows={4}
          className={css.source}
          aria-label={t.paste}
          placeholder={t.paste}
          value={typed}
          onChange={setTyped}
        />
      )}
      <div className={css.file}>
        <FileButton label={t.chooseFile} onPick={pick} />
        <span>{file?.name}</span>
        {file && (
          <Button variant="ghost" onClick={() => setFile(undefined)}>
            {t.pasteInstead}
          </Button>
        )}
      </div>
      {file && encoding !== 'utf-8' && (encoding || preview.error) && (
        <Field label={t.encoding} hint={t.encodingHint}>
          <Select
            value={encoding ?? ''}
            choices={[...new Set([encoding ?? 'utf-8', ...ENCODINGS])].map((value) => ({ value, label: value }))}
            onChange={(chosen) => setFile({ ...file, encoding: chosen })}
          />
        </Field>
      )}
      <ProjectField value={project} onChange={setProject} />
      {problem ? (
        <Notice tone="red">{problem}</Notice>
      ) : (
        hasSource && (preview.data ? <Preview result={preview.data} /> : <Loading />)
      )}
      {(includeFinished || preview.data?.skipped.some(({ reason }) => reason === 'finished')) && (
        <Checkbox label={t.includeFinished} checked={includeFinished} onChange={setIncludeFinished} />
      )}
    </FormDialog>
  )
}

function Preview({ result: { format, tasks, skipped, dropped } }: { result: TaskImport }) {
  const t = useText(text)
  return (
    <section aria-label={t.preview} className={css.preview}>
      <output>{t.found(tasks.length, t.formats[format])}</output>
      {tasks.length > 0 && (
        <ol tabIndex={0}>
          {tasks.slice(0, ROWS_SHOWN).map((task, index) => (
            <li key={index}>
              <span>
                {task.key && <small>{task.key}</small>} {task.title}
              </span>
              <Marks task={task} most={2} />
            </li>
          ))}
          {tasks.length > ROWS_SHOWN && <li>{t.andMore(tasks.length - ROWS_SHOWN)}</li>}
        </ol>
      )}
      {skipped.map(({ reason, count, examples }) => (
        <p key={reason}>
          {t.skipped[reason](count)} {examples.join(', ')}
          {count > examples.length && '…'}
        </p>
      ))}
      {dropped.map(({ kind, values }) => (
        <p key={kind}>
          {t.dropped[kind]} {values.join(', ')}
        </p>
      ))}
    </section>
  )
}
