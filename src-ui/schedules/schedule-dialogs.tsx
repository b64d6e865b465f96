import {
  SCHEDULE_KINDS,
  SCHEDULE_LIMITS,
  UNIT_MS,
  type ScheduleKind,
  type ScheduleView,
} from '../../src-host/contract/schedules.ts'
import { useCommand } from '../api/commands.ts'
import { useRoster, useSquad } from '../api/queries.ts'
import { closeDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Field, FieldRow, Input, Select, type Bound } from '../ui/fields.tsx'
import { browserZone } from '../ui/format.ts'
import { useForm } from '../ui/hooks.ts'
import { useText } from '../ui/text.ts'
import { ProjectField, useProjects } from '../workers/ProjectField.tsx'
import { text } from './locales.ts'
import { formOf, whenOf, type WhenForm } from './when.ts'
import { TYPES_OF, WhenFields } from './WhenFields.tsx'

/** No worker can have this name. */
const NO_WORKER = '-'

const repeats = ({ type }: WhenForm) => type !== 'after' && type !== 'at'
/** An incomplete time goes to the host as well, whose refusal says what is missing. */
const whenInput = (form: WhenForm) => whenOf(form) ?? form.type

function TextField({ kind, ...bound }: Bound<string> & { kind: ScheduleKind }) {
  const t = useText(text)
  if (kind === 'release') return null
  const optional = kind === 'heartbeat'
  return (
    <Field label={t.texts[kind]} optional={optional} hint={kind === 'task' ? t.taskHint : undefined}>
      <Input required={!optional} rows={2} maxLength={SCHEDULE_LIMITS.textCharacters} {...bound} />
    </Field>
  )
}

function MaxRunsField({ kind, ...bound }: Bound<string> & { kind: ScheduleKind }) {
  const t = useText(text)
  const placeholder = kind === 'heartbeat' ? String(SCHEDULE_LIMITS.defaultMaxRuns) : undefined
  return (
    <Field label={t.maxRuns} optional hint={t.maxRunsHint}>
      <Input type="number" min={1} max={SCHEDULE_LIMITS.mostRuns} placeholder={placeholder} {...bound} />
    </Field>
  )
}

export function NewScheduleDialog({ worker: given, task }: { worker?: string; task?: number }) {
  const t = useText(text)
  const workers = useRoster().data ?? []
  const [likeliestProject = ''] = useProjects()
  const hasOrchestrator = useSquad().orchestrator_session_id !== null
  const create = useCommand('schedule')
  const timeZone = browserZone()
  const [values, bind] = useForm({
    kind: (task === undefined ? 'check_in' : 'release') as ScheduleKind,
    worker: given ?? NO_WORKER,
    project: null as string | null,
    task: String(task ?? ''),
    text: '',
    maxRuns: '',
    when: formOf({ type: 'every', ms: UNIT_MS.hour }, timeZone),
  })
  const { kind } = values
  const [firstType = 'every'] = TYPES_OF[kind]
  const when = TYPES_OF[kind].includes(values.when.type) ? values.when : { ...values.when, type: firstType }
  const nobody = { check_in: t.orchestrator, heartbeat: t.wholeSquad, task: t.anyWorker, release: '' }[kind]
  const targets = [
    ...(hasOrchestrator || kind === 'task' || workers.length === 0 ? [{ value: NO_WORKER, label: nobody }] : []),
    ...workers.map(({ name, project_name }) => ({ value: name, label: name, hint: project_name })),
  ]
  const worker = (targets.find(({ value }) => value === values.worker) ?? targets[0])?.value ?? NO_WORKER
  const project = kind === 'task' && worker === NO_WORKER ? (values.project ?? likeliestProject) : undefined

  function submit(): void {
    const what =
      kind === 'release'
        ? { id: values.task }
        : { worker: worker === NO_WORKER ? undefined : worker, project, text: values.text.trim() || undefined }
    const max_runs = Number(values.maxRuns) || undefined
    create.mutate(
      { action: kind, when: whenInput(when), time_zone: timeZone, max_runs, ...what },
      { onSuccess: closeDialog },
    )
  }

  const kinds = SCHEDULE_KINDS.map((value) => ({ value, label: t.kinds[value], hint: t.kindHints[value] }))
  return (
    <FormDialog
      title={t.add}
      description={t.kindHints[kind]}
      submitLabel={t.create}
      command={create}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <FieldRow>
        <Field label={t.kind}>
          <Select choices={kinds} {...bind('kind')} />
        </Field>
        {kind === 'release' ? (
          <Field key="task" label={t.taskId}>
            <Input required {...bind('task')} />
          </Field>
        ) : (
          <Field key="worker" label={t.target}>
            <Select choices={targets} {...bind('worker')} value={worker} />
          </Field>
        )}
      </FieldRow>
      {project !== undefined && <ProjectField {...bind('project')} value={project} />}
      <TextField kind={kind} {...bind('text')} />
      <WhenFields kind={kind} timeZone={timeZone} {...bind('when')} value={when} />
      {repeats(when) && <MaxRunsField kind={kind} {...bind('maxRuns')} />}
    </FormDialog>
  )
}

export function EditScheduleDialog({ schedule }: { schedule: ScheduleView }) {
  const t = useText(text)
  const update = useCommand('schedule_update')
  const { id, kind, time_zone } = schedule
  const [values, bind, changed] = useForm({
    text: schedule.text ?? '',
    maxRuns: String(schedule.max_runs ?? ''),
    when: formOf(schedule.timing, time_zone),
  })
  function save(): void {
    const when = changed('when') && whenInput(values.when)
    const words = changed('text') === undefined ? undefined : values.text.trim() || null
    const max_runs = changed('maxRuns') === undefined ? undefined : Number(values.maxRuns) || null
    update.mutate({ id, action: 'edit', when, text: words, max_runs }, { onSuccess: closeDialog })
  }
  return (
    <FormDialog
      title={t.editTitle}
      description={t.kindHints[kind]}
      command={update}
      onSubmit={save}
      onClose={closeDialog}
    >
      <TextField kind={kind} {...bind('text')} />
      <WhenFields kind={kind} timeZone={time_zone} {...bind('when')} />
      {repeats(values.when) && <MaxRunsField kind={kind} {...bind('maxRuns')} />}
    </FormDialog>
  )
}

export function DeleteScheduleDialog({ id }: { id: number }) {
  const t = useText(text)
  const cancel = useCommand('schedule')
  const submit = () => cancel.mutate({ action: 'cancel', id }, { onSuccess: closeDialog })
  return (
    <FormDialog
      title={t.removeTitle}
      description={t.removeHint}
      submitLabel={t.remove}
      command={cancel}
      onSubmit={submit}
      onClose={closeDialog}
    />
  )
}
