import { useState } from 'react'
import type { CommandOutput } from '../../../src-host/contract/api.ts'
import type { Recovery, RecoveryEffect } from '../../../src-host/contract/plans.ts'
import { useCommand } from '../../api/commands.ts'
import { useRoute } from '../../api/queries.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Field, Input } from '../../ui/fields.tsx'
import { folderName } from '../../ui/format.ts'
import { Chip, Verbatim } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { toast } from '../../ui/toasts.tsx'
import { Limits, Section } from '../parts.tsx'
import css from '../plans.module.css'
import { text } from './locales.ts'

export function StartDialog({
  offer,
  ...stamp
}: {
  id: number
  revision: number
  offer: CommandOutput<'plan_confirm'>
}) {
  const t = useText(text)
  const command = useCommand('plan_run')
  const { impact, confirmation } = offer
  return (
    <FormDialog
      title={t.startTitle(stamp.revision)}
      description={t.startHint}
      submitLabel={t.start}
      command={command}
      onSubmit={() => command.mutate({ ...stamp, confirmation }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    >
      <Limits {...impact} lead={[t.size(impact.tasks, impact.waves), t.approvals(impact.approvals)]} />
      <Section title={t.staff}>
        {impact.staff.map(({ name, is_new, access, model, project, tools }, index) => (
          <div key={index}>
            <p className={css.row}>
              <strong>{name}</strong> {is_new && <Chip tone="blue">{t.temporary}</Chip>} <Chip>{t.access[access]}</Chip>
            </p>
            <p className={css.muted}>{[model, folderName(project), tools?.join(', ')].filter(Boolean).join(' · ')}</p>
          </div>
        ))}
      </Section>
      <Section title={t.writes}>
        {impact.writes.length === 0 && <p className={css.muted}>{t.noWrites}</p>}
        {impact.writes.map(({ project, scopes }) => (
          <Verbatim key={project}>{[project, ...(scopes.length > 0 ? scopes : [t.wholeFolder])].join('\n  ')}</Verbatim>
        ))}
      </Section>
      {impact.commands.length > 0 && (
        <Section title={t.commands}>
          {impact.commands.map((line) => (
            <Verbatim key={line}>{line}</Verbatim>
          ))}
        </Section>
      )}
    </FormDialog>
  )
}

const EFFECT_TONES = { extend: 'blue', stop: 'amber', redo: 'blue', cancel: 'red', wait: 'neutral' } as const

/** Shows what an action would change, as the run moves on, and then changes no more than that. */
export function RecoveryDialog({ run, action, task }: { run: number; action: Recovery; task?: number }) {
  const t = useText(text)
  const preview = useRoute<{ effects: RecoveryEffect[] }>(`runs/${run}/recovery`, { action, task })
  const command = useCommand('plan_recover')
  const [note, setNote] = useState('')
  const confirmed = preview.data?.effects.map((effect) => effect.task) ?? []
  const submit = () =>
    command.mutate({ run, action, task, confirmed, note: note.trim() || undefined }, { onSuccess: closeDialog })
  return (
    <FormDialog
      title={t.recoveries[action]}
      description={t.recoveryHints[action]}
      submitLabel={t.confirm}
      command={command}
      onSubmit={confirmed.length > 0 ? submit : undefined}
      onClose={closeDialog}
    >
      <Loaded query={preview}>
        {({ effects }) =>
          effects.length === 0 ? (
            <p className={css.muted}>{t.noEffect}</p>
          ) : (
            <ul className={css.stack}>
              {effects.map(({ task: id, title, change }) => (
                <li key={id} className={css.row}>
                  <span className={css.grow}>{`#${id} ${title}`}</span>{' '}
                  <Chip tone={EFFECT_TONES[change]}>{t.effects[change]}</Chip>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {(action === 'retry' || action === 'rework') && (
        <Field label={t.note} optional>
          <Input rows={2} value={note} onChange={setNote} />
        </Field>
      )}
    </FormDialog>
  )
}

export function RecipeDialog({ run }: { run: number }) {
  const t = useText(text)
  const command = useCommand('recipe_save')
  const [name, setName] = useState('')
  function onSuccess(): void {
    closeDialog()
    toast(t.recipeSaved)
  }
  return (
    <FormDialog
      title={t.saveRecipe}
      description={t.recipeHint}
      command={command}
      onSubmit={() => command.mutate({ run, name }, { onSuccess })}
      onClose={closeDialog}
    >
      <Field label={t.recipeName}>
        <Input required maxLength={60} value={name} onChange={setName} />
      </Field>
    </FormDialog>
  )
}
