import { useMutation } from '@tanstack/react-query'
import { CircleCheck, Target } from 'lucide-react'
import { useState } from 'react'
import { MOST_ROUNDS, type ObjectiveView } from '../../src-host/contract/objective.ts'
import { runCommand, useCommand } from '../api/commands.ts'
import { useSquad } from '../api/queries.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { DrawerSection, FormDialog } from '../ui/dialogs.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { useForm } from '../ui/hooks.ts'
import { MenuItem } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { Summary, useObjective } from './ObjectiveBanner.tsx'

export function ObjectiveItems() {
  const t = useText(text)
  const objective = useObjective()
  const isOpen = useSquad().objective !== null
  if (!objective) return null
  return (
    <>
      <MenuItem icon={Target} onSelect={() => showDialog(<ObjectiveDialog objective={objective} />)}>
        {t.menuItem}
      </MenuItem>
      {isOpen && (
        <MenuItem icon={CircleCheck} onSelect={() => showDialog(<FinishDialog />)}>
          {t.finishItem}
        </MenuItem>
      )}
    </>
  )
}

function ObjectiveDialog({ objective }: { objective: ObjectiveView }) {
  const t = useText(text)
  const squad = useSquad()
  const [values, bind, changed] = useForm({ text: squad.objective ?? '', rounds: String(objective.max_rounds) })
  const save = useMutation({
    async mutationFn() {
      if (changed('rounds')) await runCommand(squad.name, 'objective_rounds', { max_rounds: Number(values.rounds) })
      if (changed('text') !== undefined) await runCommand(squad.name, 'configure', { objective: values.text })
    },
    onSuccess: closeDialog,
  })
  return (
    <FormDialog title={t.title} description={t.hint} command={save} onSubmit={save.mutate} onClose={closeDialog}>
      <Field label={t.objective} optional>
        <Input rows={3} {...bind('text')} />
      </Field>
      <Field label={t.maxRounds} hint={squad.objective === null ? undefined : t.used(objective.rounds)}>
        <Input required type="number" min={0} max={MOST_ROUNDS} {...bind('rounds')} />
      </Field>
      {objective.state === 'finished' && (
        <DrawerSection title={t.lastFinished}>
          {objective.text && <p>{objective.text}</p>}
          <Summary objective={objective} />
        </DrawerSection>
      )}
    </FormDialog>
  )
}

function FinishDialog() {
  const t = useText(text)
  const [summary, setSummary] = useState('')
  const finish = useCommand('finish')
  const submit = () => finish.mutate({ summary }, { onSuccess: closeDialog })
  return (
    <FormDialog
      title={t.finishTitle}
      description={t.finishHint}
      submitLabel={t.finish}
      command={finish}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <Field label={t.summary} optional>
        <Input rows={3} value={summary} onChange={setSummary} />
      </Field>
    </FormDialog>
  )
}
