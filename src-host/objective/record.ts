import type { TurnEnd } from '../dsh/host.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Flag } from '../store/rows.ts'

export const MIGRATIONS = [
  `
CREATE TABLE continuations (
  squad_id INTEGER PRIMARY KEY REFERENCES squads,
  session TEXT,
  turn TEXT,
  since INTEGER NOT NULL,
  owed INTEGER NOT NULL,
  stopped INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  rounds INTEGER NOT NULL,
  max_rounds INTEGER,
  round_seq INTEGER,
  held_goal TEXT,
  words TEXT
) STRICT;

CREATE TABLE finished_objectives (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL REFERENCES squads,
  finished_by TEXT NOT NULL,
  finished_at INTEGER NOT NULL,
  text TEXT,
  summary TEXT
) STRICT;
`,
]

/** What Squad must remember of the orchestrator's turns, because DSH forgets it in a restart. */
export interface Continuation {
  /** The orchestrator that this is about. */
  session: string | null
  /** Its latest turn: running, how it ended, or `prompted` once Squad has called for the next. Null before any. */
  turn: 'running' | TurnEnd['kind'] | 'prompted' | null
  /** When `turn` last changed. */
  since: number
  /** The turn holds news from Squad, which nothing will bring again. */
  owed: Flag
  /** The person pressed Stop, and has not spoken since. */
  stopped: Flag
  /** Turns in a row that failed or were cut off. */
  failures: number
  rounds: number
  /** Null for the configured default. */
  max_rounds: number | null
  /** The last event before the latest round. Null once that round is known to have changed something. */
  round_seq: number | null
  /** The DSH goal that Squad disarmed and has yet to resume. */
  held_goal: string | null
  /** The error that ended the turn, or else its last words. */
  words: string | null
}

export const UNSEEN: Omit<Continuation, 'session' | 'rounds' | 'max_rounds'> = {
  turn: null,
  since: 0,
  owed: 0,
  stopped: 0,
  failures: 0,
  round_seq: null,
  held_goal: null,
  words: null,
}

export function continuationOf({ db, squad }: View): Continuation {
  const stored = db.get<Continuation>('SELECT * FROM continuations WHERE squad_id = ?', squad.id)
  return stored ?? { ...UNSEEN, session: null, rounds: 0, max_rounds: null }
}

export function updateContinuation(tx: Tx, changes: Partial<Continuation>): void {
  const row = { ...continuationOf(tx), ...changes, squad_id: tx.squad.id }
  tx.db.run('DELETE FROM continuations WHERE squad_id = ?', tx.squad.id)
  tx.db.insert('continuations', row)
}

export function maxRounds(view: View, { max_rounds }: Continuation): number {
  return max_rounds ?? view.core.settings.objective_rounds
}

export const hasFailed = (turn: Continuation['turn']) => turn === 'error' || turn === 'interrupted' || turn === 'halted'

export const isPursuing = ({ squad }: View, { stopped }: Continuation) => squad.objective !== null && !stopped

/** The person can see for themselves that a turn of their own failed, unless they left it to pursue an objective. */
export function needsRetry(view: View, known: Continuation): boolean {
  return hasFailed(known.turn) && (known.owed === 1 || isPursuing(view, known))
}
