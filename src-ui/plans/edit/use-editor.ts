import { useMutation } from '@tanstack/react-query'
import { create } from 'zustand'
import type { Plan, PlanDetail } from '../../../src-host/contract/plans.ts'
import { runCommand } from '../../api/commands.ts'
import { queryClient, routeQuery, useSquadName } from '../../api/queries.ts'

const UNDO_STEPS = 50

/** By plan: what it was before each of the person's edits, and the revision that the last of them made. */
const useHistories = create<Record<number, { past: Plan[]; revision: number }>>(() => ({}))

/** Saves each edit as a revision. Somebody else's edit ends the history, because undoing would erase it. */
export function useEditor({ id, revision, plan }: PlanDetail, onError?: (error: Error) => void) {
  const squad = useSquadName()
  const history = useHistories((histories) => histories[id])
  const past = history?.revision === revision ? history.past : []
  const command = useMutation({
    onError,
    async mutationFn(edit: { fields: Partial<Plan>; past: Plan[] }) {
      const saved = await runCommand(squad, 'plan_save', { ...edit.fields, id, revision })
      if (saved.revision !== revision) useHistories.setState({ [id]: { past: edit.past, revision: saved.revision } })
      // The next edit must start from this revision.
      await queryClient.refetchQueries({ queryKey: routeQuery(`plans/${id}`, squad).queryKey })
    },
  })
  const last = past.at(-1)
  return {
    command,
    save: (fields: Partial<Plan>, onSuccess?: () => void) =>
      command.mutate({ fields, past: [...past, plan].slice(-UNDO_STEPS) }, { onSuccess }),
    undo: last && !command.isPending ? () => command.mutate({ fields: last, past: past.slice(0, -1) }) : undefined,
  }
}
