import { Sparkles, Trash2 } from 'lucide-react'
import { PLAN_LIMITS } from '../../src-host/contract/plan-graph.ts'
import type { Plan, PlanSummary, RecipeView } from '../../src-host/contract/plans.ts'
import { useSquad } from '../api/queries.ts'
import { showDialog } from '../shell/navigation.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { useAgo } from '../ui/format.ts'
import { useDraft, useForm } from '../ui/hooks.ts'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { StyleFields } from './edit/fields.tsx'
import { text } from './locales.ts'
import { Section, StateChip } from './parts.tsx'
import { DeleteDialog, PlanPage } from './PlanPage.tsx'
import css from './plans.module.css'
import { useOpenedPlan, usePlans } from './state.ts'

export function Plans() {
  const t = useText(text)
  const [opened] = useOpenedPlan()
  const query = usePlans()
  if (opened !== null) return <PlanPage key={opened} id={opened} />
  return (
    <Loaded query={query}>
      {({ items, recipes }) => (
        <div className={css.home}>
          <GoalForm />
          {items.length > 0 && (
            <Section title={t.plans}>
              {items.map((plan) => (
                <PlanRow key={plan.id} plan={plan} />
              ))}
            </Section>
          )}
          {recipes.length > 0 && (
            <Section title={t.recipes}>
              {recipes.map((recipe) => (
                <RecipeRow key={recipe.id} recipe={recipe} />
              ))}
            </Section>
          )}
        </div>
      )}
    </Loaded>
  )
}

/** The drafts that the orchestrator has left for the person. */
export function WaitingPlans() {
  const plans = usePlans().data?.items ?? []
  return (
    <Badge count={plans.filter(({ state, updated_by }) => state === 'draft' && updated_by === 'orchestrator').length} />
  )
}

function GoalForm() {
  const t = useText(text)
  const { name, orchestrator_session_id } = useSquad()
  const [, open] = useOpenedPlan()
  const [objective, setObjective] = useDraft(`goal:${name}`)
  const [style, bind] = useForm<Pick<Plan, 'pattern' | 'aim'>>({ pattern: 'parallel', aim: 'quality' })
  const draft = useAction('plan_goal')
  const byHand = useAction('plan_save')
  const isReady = objective.trim() !== '' && !draft.isPending && !byHand.isPending
  const fields = { objective, ...style }
  function onSuccess({ id }: { id: number }): void {
    setObjective('')
    open(id)
  }
  return (
    <div className={css.goal}>
      <Field label={t.goal} hint={t.goalHint}>
        <Input
          rows={3}
          maxLength={PLAN_LIMITS.objectiveCharacters}
          placeholder={t.goalExample}
          value={objective}
          onChange={setObjective}
        />
      </Field>
      <StyleFields pattern={bind('pattern')} aim={bind('aim')} />
      <div className={css.actions}>
        <Button disabled={!isReady} onClick={() => byHand.mutate(fields, { onSuccess })}>
          {t.byHand}
        </Button>
        {orchestrator_session_id !== null && (
          <Button
            variant="primary"
            icon={Sparkles}
            disabled={!isReady}
            onClick={() => draft.mutate(fields, { onSuccess })}
          >
            {t.draftIt}
          </Button>
        )}
      </div>
    </div>
  )
}

function PlanRow({ plan: { id, title, state, task_count, mission, updated_at } }: { plan: PlanSummary }) {
  const t = useText(text)
  const [, open] = useOpenedPlan()
  const facts = [mission && t.missionOf(mission.owner), t.tasks(task_count), useAgo(updated_at)]
  return (
    <button className={css.item} onClick={() => open(id)}>
      <span className={css.row}>
        <strong className={css.grow}>{title}</strong> <StateChip state={state} />
      </span>
      <span className={css.muted}>{facts.filter(Boolean).join(' · ')}</span>
    </button>
  )
}

function RecipeRow({ recipe: { id, name, task_count } }: { recipe: RecipeView }) {
  const t = useText(text)
  const [, open] = useOpenedPlan()
  const use = useAction('recipe_use')
  return (
    <div className={css.row}>
      <button
        className={css.item}
        onClick={() => use.isPending || use.mutate({ id }, { onSuccess: (plan) => open(plan.id) })}
      >
        <strong>{name}</strong>
        <span className={css.muted}>{`${t.tasks(task_count)} · ${t.useRecipe}`}</span>
      </button>
      <IconButton
        icon={Trash2}
        label={t.remove(name)}
        onClick={() => showDialog(<DeleteDialog command="recipe_delete" id={id} name={name} />)}
      />
    </div>
  )
}
