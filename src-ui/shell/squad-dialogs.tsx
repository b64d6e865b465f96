import { useMutation } from '@tanstack/react-query'
import { LIMITS } from '../../src-host/contract/limits.ts'
import { runCommand, useCommand } from '../api/commands.ts'
import { useSquad, useSquads } from '../api/queries.ts'
import { useCurrentChat } from '../dsh/context.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, Input } from '../ui/fields.tsx'
import { useForm } from '../ui/hooks.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { closeDialog, showSquad, squadOfChat } from './navigation.ts'

export function NewSquadDialog() {
  const t = useText(text)
  const chat = useCurrentChat()
  const squads = useSquads()
  const chatIsFree = chat !== undefined && !squadOfChat(squads.data ?? [], chat)
  const [values, bind] = useForm({ name: '', objective: '', orchestrate: false })
  const start = useMutation({
    mutationFn: () =>
      runCommand(null, 'start', {
        name: values.name,
        objective: values.objective.trim() || undefined,
        session_id: values.orchestrate ? chat : undefined,
      }),
    async onSuccess({ squad }) {
      await squads.refetch()
      closeDialog()
      showSquad(squad.name)
    },
  })
  return (
    <FormDialog title={t.newSquad} submitLabel={t.create} command={start} onSubmit={start.mutate} onClose={closeDialog}>
      <Field label={t.name}>
        <Input required maxLength={LIMITS.nameCharacters} {...bind('name')} />
      </Field>
      <Field label={t.objective} optional>
        <Input rows={2} {...bind('objective')} />
      </Field>
      {chatIsFree && (
        <Checkbox label={t.orchestrate} checked={values.orchestrate} onChange={bind('orchestrate').onChange} />
      )}
    </FormDialog>
  )
}

export function SquadSettingsDialog() {
  const t = useText(text)
  const squad = useSquad()
  const [, bind, changed] = useForm({ objective: squad.objective ?? '', concurrency: String(squad.concurrency) })
  const configure = useCommand('configure')
  function save(): void {
    const input = { objective: changed('objective'), concurrency: Number(changed('concurrency')) || undefined }
    configure.mutate(input, { onSuccess: closeDialog })
  }
  return (
    <FormDialog title={t.settings} command={configure} onSubmit={save} onClose={closeDialog}>
      <Field label={t.objective} optional>
        <Input rows={2} {...bind('objective')} />
      </Field>
      <Field label={t.concurrency}>
        <Input required type="number" min={1} max={LIMITS.workersPerSquad} {...bind('concurrency')} />
      </Field>
    </FormDialog>
  )
}
