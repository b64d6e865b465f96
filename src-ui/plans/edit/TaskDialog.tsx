import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { RISKS } from '../../../src-host/contract/plan-graph.ts'
import type { PlanDetail, PlanTask } from '../../../src-host/contract/plans.ts'
import { useRoster } from '../../api/queries.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { ChecksField, toChecks, toDrafts } from '../../task/ChecksField.tsx'
import { Button } from '../../ui/Button.tsx'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Checkbox, Field, FieldRow, Input, Select } from '../../ui/fields.tsx'
import { linesIn, useActorName } from '../../ui/format.ts'
import { useForm } from '../../ui/hooks.ts'
import { useText } from '../../ui/text.ts'
import css from '../plans.module.css'
import { budgetIn, listOrNothing, newTask, textOrNothing, typedBudget, withoutTask, withTask } from './changes.ts'
import { BudgetFields, LinksField, ProjectChoice } from './fields.tsx'
import { text } from './locales.ts'
import { useEditor } from './use-editor.ts'

const DOERS = ['role', 'assignee', 'persona'] as const

/** Who does a task, as one choice: `role:builder`, `assignee:ada`, `persona:auditor`, or nothing. */
function doerOf(task: PlanTask): string {
  const field = DOERS.find((name) => task[name] !== undefined)
  return field ? `${field}:${task[field]}` : ''
}

const nameIn = (doer: string) => doer.slice(doer.indexOf(':') + 1)

function toForm(task: PlanTask) {
  return {
    title: task.title,
    description: task.description ?? '',
    doer: doerOf(task),
    risk: task.risk,
    approval: task.approval,
    links: { key: task.key, blocked_by: task.blocked_by, after: task.after },
    project: task.project ?? '',
    scopes: task.write_scopes.join('\n'),
    output: task.output ?? '',
    schema: task.output_schema ? JSON.stringify(task.output_schema, null, 2) : '',
    criteria: task.criteria?.join('\n') ?? '',
    checks: toDrafts(task.checks ?? []),
    review: task.review ?? '',
    budget: typedBudget(task.budget),
  }
}

/** Throws if the schema is not JSON. */
function fromForm(task: PlanTask, form: ReturnType<typeof toForm>): PlanTask {
  return {
    ...task,
    ...form.links,
    ...Object.fromEntries(
      DOERS.map((field) => [field, form.doer.startsWith(`${field}:`) ? nameIn(form.doer) : undefined]),
    ),
    title: form.title,
    description: textOrNothing(form.description),
    risk: form.risk,
    approval: form.approval,
    project: textOrNothing(form.project),
    write_scopes: linesIn(form.scopes),
    output: textOrNothing(form.output),
    output_schema: form.schema.trim() ? JSON.parse(form.schema.trim()) : undefined,
    criteria: listOrNothing(linesIn(form.criteria)),
    checks: listOrNothing(toChecks(form.checks)),
    review: textOrNothing(form.review),
    budget: budgetIn(form.budget),
  }
}

/** Without a task, it adds one. */
export function TaskDialog({ detail, task: given }: { detail: PlanDetail; task?: PlanTask }) {
  const t = useText(text)
  const actorName = useActorName()
  const { plan } = detail
  const task = given ?? newTask(plan)
  const { command, save } = useEditor(detail)
  const [form, bind] = useForm(toForm(task))
  const [schemaError, setSchemaError] = useState<Error | null>(null)
  const workers = (useRoster().data ?? []).map(({ name }) => name)
  const doers = [
    '',
    ...plan.roles.map(({ name }) => `role:${name}`),
    ...workers.map((name) => `assignee:${name}`),
    form.doer,
  ]
  const reviewers = ['', 'person', 'orchestrator', ...workers, form.review]

  function submit(): void {
    try {
      save(withTask(plan, fromForm(task, form)), closeDialog)
      setSchemaError(null)
    } catch (error) {
      setSchemaError(new Error(t.notJson((error as Error).message)))
    }
  }

  return (
    <FormDialog
      title={given ? t.editTask : t.addTask}
      command={{ isPending: command.isPending, error: schemaError ?? command.error }}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <Field label={t.fields.title}>
        <Input required maxLength={300} {...bind('title')} />
      </Field>
      <Field label={t.fields.description} optional>
        <Input rows={3} {...bind('description')} />
      </Field>
      <FieldRow>
        <Field label={t.doneBy}>
          <Select
            {...bind('doer')}
            choices={[...new Set(doers)].map((value) => ({
              value,
              label: nameIn(value) || t.anyWorker,
              hint: DOERS.filter((field) => value.startsWith(`${field}:`)).map((field) => t.fields[field])[0],
            }))}
          />
        </Field>
        <Field label={t.fields.risk}>
          <Select {...bind('risk')} choices={RISKS.map((value) => ({ value, label: t.risks[value] }))} />
        </Field>
      </FieldRow>
      <LinksField plan={plan} {...bind('links')} />
      <Checkbox label={t.approvalHint} checked={form.approval} onChange={bind('approval').onChange} />
      <Field label={t.fields.write_scopes} optional hint={t.scopesHint}>
        <Input rows={1} spellCheck={false} {...bind('scopes')} />
      </Field>
      <BudgetFields {...bind('budget')} />
      <Field label={t.fields.output} optional>
        <Input rows={1} {...bind('output')} />
      </Field>
      <Field label={t.fields.output_schema} optional hint={t.schemaHint}>
        <Input rows={1} spellCheck={false} className={css.mono} {...bind('schema')} />
      </Field>
      <Field label={t.fields.criteria} optional hint={t.oneALine}>
        <Input rows={2} {...bind('criteria')} />
      </Field>
      <ChecksField label={t.fields.checks} hasCriteria={form.criteria.trim() !== ''} {...bind('checks')} />
      <FieldRow>
        <Field label={t.fields.review}>
          <Select
            {...bind('review')}
            choices={[...new Set(reviewers)].map((value) => ({ value, label: actorName(value) || t.nobody }))}
          />
        </Field>
        <ProjectChoice {...bind('project')} />
      </FieldRow>
      {given && (
        <Button icon={Trash2} className={css.start} onClick={() => save(withoutTask(plan, task.key), closeDialog)}>
          {t.removeTask}
        </Button>
      )}
    </FormDialog>
  )
}
