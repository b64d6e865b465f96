import type { CommandInput } from '../../src-host/contract/api.ts'
import type { UndoStep } from '../../src-host/contract/organize.ts'
import { runCommand } from '../api/commands.ts'
import { useSquadName } from '../api/queries.ts'
import { useErrorMessage } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { offer, toast } from '../ui/toasts.tsx'
import { text } from './locales.ts'

export type Change = Omit<CommandInput<'task_bulk'>, 'ids'>

const latest: { squad?: string; close?: () => void; undo?: () => void } = {}

/** Takes back the last move or bulk change in this squad, if that is still on offer. */
export const undoLatest = (squad: string): void => void (latest.squad === squad && latest.undo?.())

/** Says what was done, and offers to take it back unless `steps` is null. */
export function useUndoOffer(): (title: string, steps: UndoStep[] | null) => void {
  const t = useText(text)
  const squad = useSquadName()
  const errorMessage = useErrorMessage()
  function withdraw(): void {
    latest.close?.()
    latest.undo = undefined
  }
  function undo(steps: UndoStep[]): void {
    withdraw()
    runCommand(squad, 'task_undo', { steps }).then(
      () => (latest.close = offer(t.undone)),
      (error: Error) => toast(t.notUndone, errorMessage(error)),
    )
  }
  return (title, steps) => {
    withdraw()
    const run = steps?.length ? () => undo(steps) : undefined
    Object.assign(latest, { squad, undo: run, close: offer(title, run && { label: t.undo, run }) })
  }
}

/** Makes one change to some tasks, all or none. Resolves to whether it was made. */
export function useChange(): (ids: number[], change: Change) => Promise<boolean> {
  const t = useText(text)
  const squad = useSquadName()
  const errorMessage = useErrorMessage()
  const offerUndo = useUndoOffer()
  return (ids, change) =>
    runCommand(squad, 'task_bulk', { ids, ...change }).then(
      ({ changed, undo }) => (offerUndo(t.changed(changed), undo), true),
      (error: Error) => (toast(t.notChanged, errorMessage(error)), false),
    )
}

export function useArchiveClosed(): () => Promise<void> {
  const t = useText(text)
  const squad = useSquadName()
  const errorMessage = useErrorMessage()
  return async () => {
    let total = 0
    try {
      for (let changed; changed !== 0; total += changed) ({ changed } = await runCommand(squad, 'archive_closed', {}))
      toast(t.archivedCount(total), t.archivedHint)
    } catch (error) {
      toast(t.archivedCount(total), errorMessage(error as Error))
    }
  }
}
