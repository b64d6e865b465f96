import type { Priority, TaskDetail } from '../../src-host/contract/task.ts'
import { useCommand } from '../api/commands.ts'
import { useRoster, useTask } from '../api/queries.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { closeDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, FieldRow, Input, Select, type Bound } from '../ui/fields.tsx'
import { linesIn } from '../ui/format.ts'
import { useExtraFields, useForm } from '../ui/hooks.ts'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { ProjectField, useProjects } from '../workers/ProjectField.tsx'
import { text } from './locales.ts'
import { LabelsField, PriorityField, splitLabels } from './marks.tsx'

type Brief = Record<'title' | 'description' | 'blockedBy' | 'scopes', string>
type Bind = (name: keyof Brief) => Bound<string>

const taskRefs = (typed: string) =>
  typed
    .normalize('NFKC')
    .split(/[\s,;、]+|(?=#)/)
    .filter(Boolean)

export function NewTaskDialog({ assignee = '' }: { assignee?: string }) {
  const t = useText(text)
  const workers = useRoster().data ?? []
  const projects = useProjects()
  const create = useCommand('task_create')
  const extra = useExtraFields()
  const [values, bind] = useForm({
    title: '',
    description: '',
    blockedBy: '',
    scopes: '',
    assignee,
    project: null as string | null,
    parked: false,
    priority: 'normal' as Priority,
    labels: '',
  })
  const project = values.project ?? projects[0] ?? ''
  const choices = workers.map(({ name, project_name }) => ({ value: name, label: name, hint: project_name }))
  function submit(): void {
    const task = {
      title: values.title,
      description: values.description,
      ...(values.assignee ? { assignee: values.assignee } : { project }),
      blocked_by: taskRefs(values.blockedBy),
      write_scopes: linesIn(values.scopes),
      priority: values.priority,
      labels: splitLabels(values.labels),
      status: values.parked ? ('backlog' as const) : undefined,
      ...extra.values,
    }
    create.mutate({ tasks: [task] }, { onSuccess: closeDialog })
  }
  return (
    <FormDialog title={t.newTask} submitLabel={t.create} command={create} onSubmit={submit} onClose={closeDialog}>
      <BriefFields bind={bind} />
      <FieldRow>
        <Field label={t.worker}>
          <Select {...bind('assignee')} choices={[{ value: '', label: t.anyWorker }, ...choices]} />
        </Field>
        {!values.assignee && <ProjectField {...bind('project')} value={project} />}
      </FieldRow>
      <FieldRow>
        <PriorityField {...bind('priority')} />
        <LabelsField {...bind('labels')} />
      </FieldRow>
      <OrderFields bind={bind} />
      <Contributions to="TaskFields" props={extra} />
      <Checkbox label={t.park} checked={values.parked} onChange={bind('parked').onChange} />
    </FormDialog>
  )
}

export function EditTaskDialog({ task }: { task: TaskDetail }) {
  const t = useText(text)
  const latest = useTask(task.id).data ?? task
  const update = useCommand('task_update')
  const extra = useExtraFields()
  const [values, bind, changed] = useForm({
    priority: task.priority,
    labels: task.labels.join(', '),
    title: task.title,
    description: task.description,
    blockedBy: task.prerequisites.map(({ id }) => `#${id}`).join(', '),
    scopes: task.write_scopes.join('\n'),
  })
  function submit(): void {
    const edits = {
      priority: changed('priority'),
      labels: changed('labels') === undefined ? undefined : splitLabels(values.labels),
      title: changed('title'),
      description: changed('description'),
      blocked_by: changed('blockedBy') === undefined ? undefined : taskRefs(values.blockedBy),
      write_scopes: changed('scopes') === undefined ? undefined : linesIn(values.scopes),
      ...extra.values,
    }
    if (Object.values(edits).every((value) => value === undefined)) closeDialog()
    else update.mutate({ id: task.id, action: 'edit', ...edits }, { onSuccess: closeDialog })
  }
  const overwrites =
    changed('description') !== undefined && ![task.description, values.description].includes(latest.description)
  return (
    <FormDialog title={t.editTask(task.id)} command={update} onSubmit={submit} onClose={closeDialog}>
      <BriefFields bind={bind} />
      {overwrites && <Notice tone="amber">{t.descriptionChanged}</Notice>}
      <FieldRow>
        <PriorityField {...bind('priority')} />
        <LabelsField {...bind('labels')} />
      </FieldRow>
      <OrderFields bind={bind} />
      <Contributions to="TaskFields" props={{ ...extra, task }} />
    </FormDialog>
  )
}

function BriefFields({ bind }: { bind: Bind }) {
  const t = useText(text)
  return (
    <>
      <Field label={t.title}>
        <Input required {...bind('title')} />
      </Field>
      <Field label={t.description} optional hint={t.descriptionHint}>
        <Input rows={4} {...bind('description')} />
      </Field>
    </>
  )
}

/** What decides when the task may start. */
function OrderFields({ bind }: { bind: Bind }) {
  const t = useText(text)
  return (
    <FieldRow>
      <Field label={t.blockedBy} optional hint={t.blockedByHint}>
        <Input {...bind('blockedBy')} />
      </Field>
      <Field label={t.scopes} optional hint={t.scopesHint}>
        <Input rows={1} placeholder={t.wholeFolder} {...bind('scopes')} />
      </Field>
    </FieldRow>
  )
}
