import { Drama, Eye, Pencil } from 'lucide-react'
import type { PersonaSummary, WorkerSetup } from '../../src-host/contract/personas.ts'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useCommand } from '../api/commands.ts'
import { useCatalog, usePersonas } from '../api/queries.ts'
import { PreviewDialog } from './personas/PreviewDialog.tsx'
import { useLoadedDialog } from './personas/loaded-dialog.ts'
import { ToolsField } from './personas/ToolsField.tsx'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { useForm } from '../ui/hooks.ts'
import { MenuItem, Submenu } from '../ui/Menu.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text as workerText } from '../workers/locales.ts'
import { AccessField, ModelFields, PersonaField } from '../workers/setup-fields.tsx'
import { text } from './locales.ts'

export function SetupMenuItems({ worker: { name, persona: current } }: { worker: WorkerView }) {
  const t = useText(text)
  const w = useText(workerText)
  const library = usePersonas().data ?? []
  const edit = useAction('worker_edit')
  const showLoaded = useLoadedDialog()
  return (
    <>
      <Submenu icon={Drama} label={w.persona}>
        {library.map(({ name: persona, access }) => (
          <MenuItem
            key={persona}
            current={persona === current}
            hint={access === 'write' ? w.write : w.readOnly}
            onSelect={() => edit.mutate({ name, persona })}
          >
            {persona}
          </MenuItem>
        ))}
        <MenuItem current={current === null} onSelect={() => edit.mutate({ name, persona: null })}>
          {w.noPersona}
        </MenuItem>
      </Submenu>
      <MenuItem
        icon={Pencil}
        onSelect={() =>
          showLoaded('worker-setup', name, (setup: WorkerSetup) => <EditDialog name={name} setup={setup} />)
        }
      >
        {t.edit}
      </MenuItem>
      <MenuItem icon={Eye} onSelect={() => showDialog(<PreviewDialog of="worker" name={name} />)}>
        {t.preview}
      </MenuItem>
    </>
  )
}

function EditDialog({ name, setup }: { name: string; setup: WorkerSetup }) {
  const t = useText(text)
  const usualModel = useCatalog().data?.default_model ?? undefined
  const edit = useCommand('worker_edit')
  const [values, bind, changed] = useForm({ ...setup, persona: setup.persona ?? '', preset: setup.preset ?? '' })
  function follow({ access, tools, model, preset }: PersonaSummary): void {
    bind('access').onChange(access)
    bind('tools').onChange(tools)
    if (model) bind('model').onChange(model)
    if (preset) bind('preset').onChange(preset)
  }
  function submit(): void {
    const persona = changed('persona')
    // With a new persona, the host would fill in from it whatever is left out.
    const given = persona === undefined ? changed : <Name extends keyof typeof values>(field: Name) => values[field]
    const [model, preset] = [given('model'), given('preset')]
    edit.mutate(
      {
        name,
        persona,
        access: given('access'),
        tools: given('tools'),
        model: model === '' ? usualModel : model,
        preset: preset === '' ? null : preset,
      },
      { onSuccess: closeDialog },
    )
  }
  return (
    <FormDialog
      title={t.editTitle(name)}
      description={t.editHint}
      command={edit}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <PersonaField {...bind('persona')} onSaved={follow} />
      <ToolsField {...bind('tools')} access={values.access}>
        <AccessField {...bind('access')} persona={values.persona} />
      </ToolsField>
      <ModelFields model={bind('model')} preset={bind('preset')} />
      {changed('preset') !== undefined && <Notice tone="blue">{t.presetLater}</Notice>}
    </FormDialog>
  )
}
