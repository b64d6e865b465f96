import { create } from 'zustand'
import type { PlanState, PlanSummary, RecipeView } from '../../src-host/contract/plans.ts'
import { useRoute, useSquadName } from '../api/queries.ts'
import { showView } from '../shell/navigation.ts'
import type { Tone } from '../ui/marks.tsx'

export const STATE_TONES: Record<PlanState, Tone> = {
  drafting: 'blue',
  draft: 'neutral',
  approved: 'green',
  running: 'blue',
  done: 'green',
  incomplete: 'amber',
  cancelled: 'neutral',
  needs_plan: 'amber',
  needs_authorisation: 'amber',
  verifying: 'blue',
}

export const usePlans = () => useRoute<{ items: PlanSummary[]; recipes: RecipeView[] }>('plans')

export const useView = create<{ opened: { squad: string; id: number } | null; layout: 'canvas' | 'list' | null }>(
  () => ({
    opened: null,
    layout: null,
  }),
)

/** The plan on screen; null shows the list. */
export function useOpenedPlan(): [number | null, (id: number | null) => void] {
  const squad = useSquadName()
  const id = useView(({ opened }) => (opened?.squad === squad ? opened.id : null))
  function open(next: number | null): void {
    useView.setState({ opened: next === null ? null : { squad, id: next } })
    showView('plans')
  }
  return [id, open]
}
