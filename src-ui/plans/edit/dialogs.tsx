import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { PLAN_LIMITS } from '../../../src-host/contract/plan-graph.ts'
import type { PlanDetail, PlanRole } from '../../../src-host/contract/plans.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Field, FieldRow, Input, Select } from '../../ui/fields.tsx'
import { linesIn } from '../../ui/format.ts'
import { useForm } from '../../ui/hooks.ts'
import { useText } from '../../ui/text.ts'
import { AccessField, ModelFields, PersonaField, useSavedPersona } from '../../workers/setup-fields.tsx'
import type { Link } from '../canvas/Canvas.tsx'
import css from '../plans.module.css'
import { budgetIn, listOrNothing, textOrNothing, typedBudget, withLink, withRole } from './changes.ts'
import { BudgetFields, LimitField, LinkKind, ProjectChoice, StyleFields } from './fields.tsx'
import { text } from './locales.ts'
import { useEditor } from './use-editor.ts'

export function SettingsDialog({ detail }: { detail: PlanDetail }) {
  const t = useText(text)
  const { plan } = detail
  const { command, save } = useEditor(detail)
  const [form, bind] = useForm({
    objective: plan.objective,
    criteria: plan.criteria.join('\n'),
    pattern: plan.pattern,
    aim: plan.aim,
    budget: typedBudget(plan.budget),
    concurrency: String(plan.concurrency ?? ''),
    timeout_minutes: String(plan.timeout_minutes ?? ''),
  })
  const fields = {
    ...form,
    criteria: linesIn(form.criteria),
    budget: budgetIn(form.budget),
    concurrency: Number(form.concurrency) || null,
    timeout_minutes: Number(form.timeout_minutes) || null,
  }
  return (
    <FormDialog title={t.settings} command={command} onSubmit={() => save(fields, closeDialog)} onClose={closeDialog}>
      <Field label={t.fields.objective}>
        <Input required rows={2} maxLength={PLAN_LIMITS.objectiveCharacters} {...bind('objective')} />
      </Field>
      <Field label={t.success} optional hint={t.oneALine}>
        <Input rows={2} {...bind('criteria')} />
      </Field>
      <StyleFields pattern={bind('pattern')} aim={bind('aim')} />
      <BudgetFields {...bind('budget')} />
      <FieldRow>
        <LimitField label={t.fields.concurrency} {...bind('concurrency')} />
        <LimitField label={t.fields.timeout_minutes} {...bind('timeout_minutes')} />
      </FieldRow>
    </FormDialog>
  )
}

/** Without a role, it adds one. */
export function RoleDialog({ detail, role }: { detail: PlanDetail; role?: PlanRole }) {
  const t = useText(text)
  const { command, save } = useEditor(detail)
  const savedAs = useSavedPersona()
  const [form, bind] = useForm({
    name: role?.name ?? '',
    responsibility: role?.responsibility ?? '',
    persona: role?.persona ?? '',
    project: role?.project ?? '',
    access: role?.access,
    model: role?.model ?? '',
    preset: role?.preset ?? '',
    tools: role?.tools?.join(', ') ?? '',
    context: role?.context ?? 'fresh',
  })
  const edited: PlanRole = {
    ...form,
    responsibility: textOrNothing(form.responsibility),
    persona: textOrNothing(form.persona),
    project: textOrNothing(form.project),
    model: textOrNothing(form.model),
    preset: textOrNothing(form.preset),
    tools: listOrNothing(form.tools.split(/[\s,，、;；]+/).filter(Boolean)),
  }
  const submit = (next?: PlanRole) => save(withRole(detail.plan, role, next), closeDialog)
  return (
    <FormDialog
      title={role ? t.editRole : t.addRole}
      command={command}
      onSubmit={() => submit(edited)}
      onClose={closeDialog}
    >
      <FieldRow>
        <Field label={t.fields.name}>
          <Input required maxLength={40} {...bind('name')} />
        </Field>
        <ProjectChoice {...bind('project')} />
      </FieldRow>
      <Field label={t.fields.responsibility} optional>
        <Input rows={2} {...bind('responsibility')} />
      </Field>
      <PersonaField {...bind('persona')} onSaved={() => bind('access').onChange(undefined)} />
      <FieldRow>
        <AccessField
          persona={form.persona}
          value={form.access ?? savedAs(form.persona)?.access ?? 'write'}
          onChange={bind('access').onChange}
        />
        <Field label={t.fields.context}>
          <Select
            {...bind('context')}
            choices={(['fresh', 'kept'] as const).map((value) => ({
              value,
              label: t.contexts[value],
              hint: t.contextHints[value],
            }))}
          />
        </Field>
      </FieldRow>
      <ModelFields model={bind('model')} preset={bind('preset')} />
      <Field label={t.fields.tools} optional hint={t.toolsHint}>
        <Input spellCheck={false} {...bind('tools')} />
      </Field>
      {role && (
        <Button icon={Trash2} className={css.start} onClick={() => submit()}>
          {t.removeRole}
        </Button>
      )}
    </FormDialog>
  )
}

export function LinkDialog({ detail, link }: { detail: PlanDetail; link: Link }) {
  const t = useText(text)
  const { command, save } = useEditor(detail)
  const [passes, setPasses] = useState(link.passes)
  const titleOf = (key: string) => detail.plan.tasks.find((task) => task.key === key)?.title
  const submit = (kind: boolean | null) => save(withLink(detail.plan, link.from, link.to, kind), closeDialog)
  return (
    <FormDialog
      title={t.link}
      description={`${titleOf(link.from)} → ${titleOf(link.to)}`}
      command={command}
      onSubmit={() => submit(passes)}
      onClose={closeDialog}
    >
      <div className={css.spread}>
        <LinkKind label={t.link} passes={passes} onChange={setPasses} />
        <Button icon={Trash2} onClick={() => submit(null)}>
          {t.removeLink}
        </Button>
      </div>
    </FormDialog>
  )
}
