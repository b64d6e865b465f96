import { ArrowLeft, Check, ListChecks, Play, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { PlanDetail } from '../../src-host/contract/plans.ts'
import { useCommand } from '../api/commands.ts'
import { useRoute } from '../api/queries.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Select } from '../ui/fields.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { Editor } from './edit/Editor.tsx'
import { text } from './locales.ts'
import { StateChip } from './parts.tsx'
import css from './plans.module.css'
import { StartDialog } from './run/dialogs.tsx'
import { Run } from './run/Run.tsx'
import { useOpenedPlan, useView } from './state.ts'

const NEWEST = 'plan'

export function PlanPage({ id }: { id: number }) {
  const t = useText(text)
  const [, open] = useOpenedPlan()
  const query = useRoute<PlanDetail>(`plans/${id}`)
  const detail = query.data
  return (
    <div className={css.page}>
      <div className={css.heading}>
        <IconButton autoFocus icon={ArrowLeft} label={t.back} onClick={() => open(null)} />
        {detail && <Heading detail={detail} />}
      </div>
      {/* A new run takes the page over. */}
      <Loaded query={query}>{(loaded) => <Body key={loaded.runs.length} detail={loaded} />}</Loaded>
    </div>
  )
}

function Heading({ detail }: { detail: PlanDetail }) {
  const t = useText(text)
  const { id, title, state, revision, mission, runs } = detail
  return (
    <>
      <div className={css.title}>
        <h2>{title}</h2>
        <p className={css.row}>
          <StateChip state={state} />{' '}
          <span className={css.muted}>{mission ? t.missionOf(mission.owner) : t.revision(revision)}</span>
        </p>
      </div>
      {!mission && runs.length === 0 && (
        <IconButton
          icon={Trash2}
          label={t.removePlan}
          onClick={() => showDialog(<DeleteDialog command="plan_delete" id={id} name={title} />)}
        />
      )}
      {(state === 'draft' || state === 'approved') && <NextStep detail={detail} />}
    </>
  )
}

/** Preflight, then approve, then run. */
function NextStep({ detail: { id, revision, preflight, accepted, approved } }: { detail: PlanDetail }) {
  const t = useText(text)
  const check = useAction('plan')
  const approve = useAction('plan_approve')
  const confirm = useAction('plan_confirm')
  const stamp = { id, revision }
  const isClear = preflight?.errors.length === 0 && preflight.warnings.every((warning) => accepted.includes(warning.id))
  const start = () =>
    confirm.mutate(stamp, { onSuccess: (offer) => showDialog(<StartDialog {...stamp} offer={offer} />) })
  return (
    <div className={css.row}>
      <Button
        variant={preflight ? 'outline' : 'primary'}
        icon={ListChecks}
        aria-busy={check.isPending}
        onClick={() => check.mutate({ action: 'preflight', ...stamp })}
      >
        {t.preflight}
      </Button>
      <Button
        variant={isClear ? 'primary' : 'outline'}
        icon={approved ? Play : Check}
        disabled={!isClear}
        onClick={approved ? start : () => approve.mutate(stamp)}
      >
        {approved ? t.run : t.approve}
      </Button>
    </div>
  )
}

function Body({ detail }: { detail: PlanDetail }) {
  const t = useText(text)
  const { runs, revision } = detail
  const [shown, setShown] = useState(String(detail.current_run ?? NEWEST))
  const choices = [
    { value: NEWEST, label: t.planChoice(revision) },
    ...runs.map((run) => ({ value: String(run.id), label: t.runChoice(run.revision), hint: t.states[run.state] })),
  ]
  const tools = runs.length > 0 && (
    <div className={css.choice}>
      <Select label={t.show} value={shown} choices={choices} onChange={setShown} />
    </div>
  )
  return shown === NEWEST ? (
    <Editor detail={detail} tools={tools} />
  ) : (
    <Run id={Number(shown)} detail={detail} tools={tools} />
  )
}

export function DeleteDialog({
  command: name,
  id,
  name: label,
}: {
  command: 'plan_delete' | 'recipe_delete'
  id: number
  name: string
}) {
  const t = useText(text)
  const command = useCommand(name)
  function onSuccess(): void {
    useView.setState({ opened: null })
    closeDialog()
  }
  return (
    <FormDialog
      title={t.removeTitles[name]}
      description={label}
      submitLabel={t.removeIt}
      command={command}
      onSubmit={() => command.mutate({ id }, { onSuccess })}
      onClose={closeDialog}
    />
  )
}
