export const MOST_ROUNDS = 100

export type ObjectiveState =
  | 'none'
  /** The orchestrator has had no turn since it was set. */
  | 'unstarted'
  | 'open'
  /** The person pressed Stop, so no round starts until they speak. */
  | 'stopped'
  /** An ask about it waits for the person. */
  | 'asking'
  | 'finished'

export interface ObjectiveView {
  state: ObjectiveState
  /** The open objective, or else the one that was finished last. */
  text: string | null
  rounds: number
  max_rounds: number
  summary: string | null
  finished_by: string | null
  finished_at: number | null
}
