import { undoStep } from '../../src-host/contract/organize.ts'
import type { Card } from '../../src-host/contract/task.ts'
import { patchCards } from '../api/board.ts'
import { runCommand } from '../api/commands.ts'
import { holdLayout } from '../api/live.ts'
import { useSquadName } from '../api/queries.ts'
import { text as taskText } from '../task/locales.ts'
import { folderName, useErrorMessage } from '../ui/format.ts'
import { requiredContext } from '../ui/required-context.ts'
import { useText } from '../ui/text.ts'
import { toast } from '../ui/toasts.tsx'
import { useUndoOffer } from './changes.ts'
import { afterMove, movableStatus, refusalOf, type Lane } from './lanes.ts'
import { text } from './locales.ts'

/** The words and filters that the cards on screen match, from `toSearch`. */
export const [SearchProvider, useSearch] = requiredContext<string>('search')

export function useLaneName(): (lane: Lane) => string {
  const t = useText(text)
  const { status } = useText(taskText)
  return (lane) => ('status' in lane ? status[lane.status] : (lane.worker?.name ?? t.unassigned))
}

/** Why a lane can't take a card, or null if it can. */
export function useRefusalText(): (card: Card, lane: Lane) => string | null {
  const t = useText(text)
  return (card, lane) => {
    const refusal = refusalOf(card, lane)
    return refusal && t.refusals[refusal](folderName(card.project))
  }
}

/** Shows a move at once, and takes it back with the reason if the host refuses. */
export function useMove(): (card: Card, lane: Lane, before?: Card | null) => Promise<void> {
  const t = useText(text)
  const squad = useSquadName()
  const search = useSearch()
  const refusalText = useRefusalText()
  const errorMessage = useErrorMessage()
  const offerUndo = useUndoOffer()
  return async (card, lane, before) => {
    const refusal = refusalText(card, lane)
    if (refusal) return toast(t.notMoved(card.id), refusal)
    const release = holdLayout(squad)
    patchCards(squad, [afterMove(card, lane, before)], search)
    try {
      const { task } = await runCommand(squad, 'task_move', {
        id: card.id,
        ...('status' in lane ? { status: movableStatus(lane.status) } : { assignee: lane.worker?.name ?? null }),
        before: before && before.id,
        // A task that finished during the drag must not be reopened by the drop.
        expected_revision: card.revision,
      })
      patchCards(squad, [task], search)
      const step = undoStep(card, task)
      offerUndo(t.moved(card.id), step && [step])
    } catch (error) {
      patchCards(squad, [card], search)
      toast(t.notMoved(card.id), errorMessage(error as Error))
    } finally {
      release()
    }
  }
}
