import { LIMITS, PERSONA_LIMITS } from '../../../src-host/contract/limits.ts'
import type { Persona, PersonaDetail } from '../../../src-host/contract/personas.ts'
import { useCommand } from '../../api/commands.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Field, FieldRow, Input } from '../../ui/fields.tsx'
import { useForm } from '../../ui/hooks.ts'
import { Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { text as workerText } from '../../workers/locales.ts'
import { AccessField, ModelFields } from '../../workers/setup-fields.tsx'
import { text } from './locales.ts'
import { ToolsField } from './ToolsField.tsx'

/** Edits `editing`, or adds a persona that starts as `copying` or as a blank. */
export function PersonaDialog({ editing, copying }: { editing?: PersonaDetail; copying?: Persona }) {
  const t = useText(text)
  const w = useText(workerText)
  const save = useCommand('persona_save')
  const start = editing ?? copying
  const [values, bind] = useForm({
    name: start?.name ?? '',
    description: start?.description ?? '',
    prompt: start?.prompt ?? '',
    report: start?.report ?? '',
    access: start?.access ?? 'read-only',
    tools: start?.tools ?? null,
    model: start?.model ?? '',
    preset: start?.preset ?? '',
  })
  function submit(): void {
    const { description, model, preset } = values
    const optional = { description: description.trim() || null, model: model || null, preset: preset || null }
    save.mutate({ ...values, ...optional, expected_revision: editing?.revision }, { onSuccess: closeDialog })
  }
  const followers = editing?.workers ?? 0
  return (
    <FormDialog
      wide
      title={editing ? t.editTitle(editing.name) : t.newPersona}
      description={followers > 0 ? t.editHint(followers) : undefined}
      command={save}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <FieldRow>
        {!editing && (
          <Field label={w.name}>
            <Input required maxLength={LIMITS.nameCharacters} {...bind('name')} />
          </Field>
        )}
        <Field label={t.description} optional>
          <Input maxLength={PERSONA_LIMITS.descriptionCharacters} {...bind('description')} />
        </Field>
      </FieldRow>
      <Field label={w.instructions} hint={t.promptHint}>
        <Input required rows={6} {...bind('prompt')} />
      </Field>
      <Field label={t.report} optional>
        <Input rows={2} {...bind('report')} />
      </Field>
      <ToolsField {...bind('tools')} access={values.access}>
        <AccessField {...bind('access')} />
      </ToolsField>
      {followers > 0 && editing?.access === 'read-only' && values.access === 'write' && (
        <Notice tone="blue">{t.notRaised}</Notice>
      )}
      <ModelFields model={bind('model')} preset={bind('preset')} />
    </FormDialog>
  )
}

export function DeleteDialog({ what, name }: { what: 'persona' | 'team'; name: string }) {
  const t = useText(text)
  const remove = useCommand(`${what}_delete`)
  return (
    <FormDialog
      title={t.deleteTitle(name)}
      description={t.deleteHint[what]}
      submitLabel={t.delete}
      command={remove}
      onSubmit={() => remove.mutate({ name }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    />
  )
}
