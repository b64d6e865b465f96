import { PERSONA_LIMITS } from '../../src-host/contract/limits.ts'
import type { Delegation } from '../../src-host/contract/personas.ts'
import { useRoute, useSquad } from '../api/queries.ts'
import { Checkbox, Segmented } from '../ui/fields.tsx'
import { folderName } from '../ui/format.ts'
import { Chip } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './roster.module.css'

const DEPTHS = Array.from({ length: PERSONA_LIMITS.depth }, (_, index) => String(index + 1))

const useDelegation = () => useRoute<Delegation>('delegation').data

export function PlannerChip() {
  const t = useText(text)
  return useDelegation()?.planner_mode && <Chip tone="blue">{t.planner}</Chip>
}

export function DelegationControls() {
  const t = useText(text)
  const { project } = useSquad()
  const delegation = useDelegation()
  const set = useAction('delegation_set')
  if (!delegation) return null
  return (
    <section className={css.delegation} aria-label={t.delegation}>
      <div>
        <Checkbox
          label={t.planner}
          checked={delegation.planner_mode}
          onChange={(on) => set.mutate({ planner_mode: on })}
        />
        <p>{project === null ? t.plannerNeedsChat : t.plannerHint(folderName(project))}</p>
      </div>
      <div>
        <div className={css.depth}>
          {t.depth}
          <Segmented
            label={t.depth}
            value={String(delegation.depth)}
            choices={DEPTHS.map((value) => ({ value, label: value }))}
            onChange={(depth) => set.mutate({ depth: Number(depth) })}
          />
        </div>
        <p>{t.depthHint}</p>
      </div>
    </section>
  )
}
