import { MEMORY_LIMITS, SHARED, type NoteView } from '../../src-host/contract/memory.ts'
import { useCommand } from '../api/commands.ts'
import { useRoster } from '../api/queries.ts'
import { closeDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, Input, Select, type Choice } from '../ui/fields.tsx'
import { useForm } from '../ui/hooks.ts'
import { Verbatim } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

/** The shared notes and each worker. `also` may name a closed one. */
export function useOwnerChoices(also = SHARED): Choice<string>[] {
  const t = useText(text)
  const owners = new Set([SHARED, ...(useRoster().data ?? []).map(({ name }) => name), also])
  return [...owners].map((value) => ({ value, label: value === SHARED ? t.shared : value }))
}

/** Edits `note`, or adds one for `owner`. */
export function NoteDialog({ note, owner = note?.worker ?? SHARED }: { note?: NoteView; owner?: string }) {
  const t = useText(text)
  const create = useCommand('note_create')
  const update = useCommand('note_update')
  const [values, bind] = useForm({ text: note?.text ?? '', worker: owner, pinned: note?.pinned ?? false })
  const done = { onSuccess: closeDialog }
  const save = () =>
    note
      ? update.mutate({ ...values, id: note.id, expected_revision: note.revision }, done)
      : create.mutate(values, done)
  return (
    <FormDialog
      title={note ? t.edit : t.newNote}
      command={note ? update : create}
      onSubmit={save}
      onClose={closeDialog}
    >
      <Field label={t.text} hint={t.length([...values.text].length, MEMORY_LIMITS.noteCharacters)}>
        <Input required rows={5} {...bind('text')} />
      </Field>
      <Field label={t.owner} hint={t.ownerHint}>
        <Select {...bind('worker')} choices={useOwnerChoices(owner)} />
      </Field>
      <Checkbox label={t.pinHint} checked={values.pinned} onChange={bind('pinned').onChange} />
    </FormDialog>
  )
}

export function DeleteNoteDialog({ note }: { note: NoteView }) {
  const t = useText(text)
  const remove = useCommand('note_delete')
  return (
    <FormDialog
      title={t.deleteTitle}
      description={t.deleteHint}
      submitLabel={t.delete}
      command={remove}
      onSubmit={() => remove.mutate({ id: note.id }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    >
      <Verbatim>{note.text}</Verbatim>
    </FormDialog>
  )
}
