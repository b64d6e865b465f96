import { useState } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { PersonaSummary } from '../../src-host/contract/personas.ts'
import type { Access } from '../../src-host/contract/squad.ts'
import { useCommand } from '../api/commands.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, FieldRow, Input } from '../ui/fields.tsx'
import { useExtraFields, useForm } from '../ui/hooks.ts'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { ProjectField, useProjects } from './ProjectField.tsx'
import { AccessField, ModelFields, PersonaField } from './setup-fields.tsx'

export const addWorker = () => showDialog(<AddWorkerDialog />)

function AddWorkerDialog() {
  const t = useText(text)
  const projects = useProjects()
  const spawn = useCommand('spawn')
  const extra = useExtraFields()
  const [taken, setTaken] = useState<string>()
  const [values, bind, changed] = useForm({
    name: '',
    project: null as string | null,
    access: 'write' as Access,
    persona: '',
    model: '',
    preset: '',
  })
  const project = values.project ?? projects[0] ?? ''
  function follow({ access, model, preset }: PersonaSummary): void {
    bind('access').onChange(access)
    bind('model').onChange(model ?? '')
    bind('preset').onChange(preset ?? '')
  }
  function add(): void {
    const optional = {
      access: values.access,
      persona: changed('persona'),
      model: changed('model'),
      preset: changed('preset'),
    }
    spawn.mutate(
      { name: values.name, project, ...optional, ...extra.values },
      { onSuccess: ({ created }) => (created ? closeDialog() : setTaken(values.name)) },
    )
  }
  return (
    <FormDialog title={t.add} submitLabel={t.add} command={spawn} onSubmit={add} onClose={closeDialog}>
      <FieldRow>
        <Field label={t.name}>
          <Input required maxLength={LIMITS.nameCharacters} {...bind('name')} />
        </Field>
        <AccessField {...bind('access')} persona={values.persona} />
      </FieldRow>
      {taken === values.name && <Notice tone="red">{t.nameTaken(taken)}</Notice>}
      <ProjectField {...bind('project')} value={project} />
      <PersonaField {...bind('persona')} onSaved={follow} />
      <ModelFields model={bind('model')} preset={bind('preset')} />
      <Contributions to="WorkerFields" props={extra} />
    </FormDialog>
  )
}

export function CloseWorkerDialog({ name }: { name: string }) {
  const t = useText(text)
  const close = useCommand('close')
  return (
    <FormDialog
      title={t.closeTitle(name)}
      description={t.closeHint}
      submitLabel={t.close}
      command={close}
      onSubmit={() => close.mutate({ name }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    />
  )
}
