import { useState } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { Access } from '../../src-host/contract/squad.ts'
import { useCommand } from '../api/commands.ts'
import { useCatalog } from '../api/queries.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { closeDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, FieldRow, Input, Select } from '../ui/fields.tsx'
import { useExtraFields, useForm } from '../ui/hooks.ts'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { ProjectField, useProjects } from './ProjectField.tsx'

export function AddWorkerDialog() {
  const t = useText(text)
  const catalog = useCatalog().data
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
  const orDefault = (names: string[] = []) => [
    { value: '', label: t.default },
    ...names.map((value) => ({ value, label: value })),
  ]
  function add(): void {
    const optional = {
      access: changed('access'),
      persona: values.persona.trim() || undefined,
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
        <Field label={t.access}>
          <Select<Access>
            {...bind('access')}
            choices={[
              { value: 'write', label: t.write },
              { value: 'read-only', label: t.readOnly },
            ]}
          />
        </Field>
      </FieldRow>
      {taken === values.name && <Notice tone="red">{t.nameTaken(taken)}</Notice>}
      <ProjectField {...bind('project')} value={project} />
      <Field label={t.persona} optional hint={t.personaHint}>
        <Input rows={2} {...bind('persona')} />
      </Field>
      <FieldRow>
        <Field label={t.model}>
          <Select {...bind('model')} choices={orDefault(catalog?.models)} />
        </Field>
        <Field label={t.preset}>
          <Select {...bind('preset')} choices={orDefault(catalog?.presets)} />
        </Field>
      </FieldRow>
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
