import { inSlices } from '../engine/slices.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { indexedWords, requiredPhrases } from '../engine/words.ts'
import { enqueue, hasRowIn } from '../engine/writes.ts'

// The full-text index of titles, keys and descriptions. Triggers list the tasks that it lacks, and those are indexed a
// slice at a time, so that adding a great deal of text never holds DSH up.

const SLICE = { tasks: 150, characters: 20_000, mergedPages: 16, tasksBesideMerge: 3 }
const LONG_TRANSACTION_MS = 5
/** No more than this are indexed by the transaction that has added them. */
const FEW_TASKS = 30
const LONGEST_WAIT_MS = 5_000
/** A shorter beginning would match too many words to be quick. */
const SHORTEST_PREFIX = 2

const ROWS_A_SQUAD = 2n ** 24n

/** A task's row in the index is this plus its id, which keeps each squad's rows together. */
const firstRow = ({ squad }: View) => BigInt(squad.id) * ROWS_A_SQUAD

const isBehind = ({ db, squad }: View, byMoreThan = 0) =>
  db.get('SELECT 1 FROM unindexed_tasks WHERE squad_id = ? LIMIT 1 OFFSET ?', squad.id, byMoreThan) !== undefined

export function indexSomeTasks(tx: Tx): void {
  const lane = `index:${tx.squad.id}`
  if (!isBehind(tx) || hasRowIn(tx, lane)) return
  const isLeft = Date.now() - tx.now > LONG_TRANSACTION_MS || isBehind(tx, FEW_TASKS) || indexSlice(tx)
  if (isLeft) enqueue(tx, continueIndexing, {}, { lane })
}

/** Each commit adds a segment to the index, and searches slow down as those pile up. Returns whether it merged any. */
function mergeSlice({ db }: Tx): boolean {
  const before = db.changes()
  db.run(`INSERT INTO task_index (task_index, rank) VALUES ('merge', ${SLICE.mergedPages})`)
  return db.changes() - before > 1
}

/** Returns whether more may be left. */
function indexSlice(tx: Tx): boolean {
  const { db, squad } = tx
  const hasMerged = mergeSlice(tx)
  let characters = 0
  for (const id of db.column<number>(
    'SELECT task_id FROM unindexed_tasks WHERE squad_id = ? LIMIT ?',
    squad.id,
    // Merging must keep up, yet an edit must not wait for a long merge to end.
    hasMerged ? SLICE.tasksBesideMerge : SLICE.tasks,
  )) {
    const text =
      db.value<string>(
        `SELECT concat_ws(' ', title, key, description) FROM tasks t
       JOIN task_texts x ON x.squad_id = t.squad_id AND x.task_id = t.id WHERE t.squad_id = ? AND t.id = ?`,
        squad.id,
        id,
      ) ?? ''
    db.run('REPLACE INTO task_index (rowid, words) VALUES (?, ?)', firstRow(tx) + BigInt(id), indexedWords(text))
    db.run('DELETE FROM unindexed_tasks WHERE squad_id = ? AND task_id = ?', squad.id, id)
    if ((characters += text.length) > SLICE.characters) break
  }
  return hasMerged || isBehind(tx)
}

export const continueIndexing: Effect<object> = {
  kind: 'continue_indexing',
  run: (view) => inSlices(view, indexSlice),
}

export function untilIndexed(view: View): Promise<void> {
  return view.core.until(() => !isBehind(view), AbortSignal.timeout(LONGEST_WAIT_MS))
}

/** The FTS5 query for every word of the text, of which the last may be unfinished. Undefined if it has no words. */
export function matchFor(text: string): string | undefined {
  const phrases = requiredPhrases(text)
  const last = phrases.at(-1)
  if (last === undefined) return undefined
  const isOpenEnded = !last.includes(' ') && last.length - '""'.length >= SHORTEST_PREFIX
  return phrases.join(' AND ') + (isOpenEnded ? '*' : '')
}

/** The first `limit` ids that match, or with `among`, those of its ids that do. */
export function matchingIds(view: View, match: string, limit: number, among?: readonly number[]): number[] {
  const ids = view.db.value<string>(
    `SELECT json_group_array(id) FROM (
       SELECT rowid - ?1 AS id FROM task_index WHERE task_index MATCH ?2 AND rowid BETWEEN ?1 + ?3 AND ?1 + ?4
       AND (?5 IS NULL OR rowid - ?1 IN (SELECT value FROM json_each(?5))) LIMIT ?6)`,
    firstRow(view),
    match,
    // Node binds numbers as floats, and FTS5 would not use such a bound to skip ahead.
    BigInt(among ? Math.min(...among) : 1),
    BigInt(among ? Math.max(...among) : view.squad.last_task_id),
    among ? JSON.stringify(among) : null,
    limit,
  )
  return JSON.parse(ids ?? '[]') as number[]
}
