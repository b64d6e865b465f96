import type { Tx, View } from '../engine/types.ts'
import { indexedWords, requiredPhrases } from '../engine/words.ts'
import type { Note } from './notes.ts'
import { subjectPhrases } from './words.ts'

// FTS5's own ranking reads every match. These searches read only the newest few, so their cost does not grow.

const MOST_PHRASES = 32
const MATCHES_READ = 40
/** A shorter beginning would match too many words to be quick. */
const SHORTEST_PREFIX = 3

/** Whose notes to look at; undefined for everybody's. */
export type Owners = readonly string[] | undefined

/** One word that the tokenizer leaves alone. Like a worker's name, it ignores the case of ASCII letters only. */
function scopeWord({ squad }: View, owner = ''): string {
  const name = owner.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
  return `${squad.id}x${Buffer.from(name).toString('hex')}0`
}

export function indexNote(tx: Tx, { id, owner, text }: Note): void {
  tx.db.insert('note_index', {
    rowid: id,
    scope: `${scopeWord(tx)} ${scopeWord(tx, owner)}`,
    words: indexedWords(text),
  })
}

export function unindexNote({ db }: Tx, { id }: Note): void {
  db.run('DELETE FROM note_index WHERE rowid = CAST(? AS INTEGER)', id)
}

function newestMatches(view: View, owners: Owners, words: string, limit: number, below = Number.MAX_SAFE_INTEGER) {
  const scopes = (owners ?? ['']).map((owner) => scopeWord(view, owner))
  // Node binds numbers as floats, and FTS5 would not use such a bound to skip ahead.
  return view.db.column<number>(
    'SELECT rowid FROM note_index WHERE note_index MATCH ? AND rowid < CAST(? AS INTEGER) ORDER BY rowid DESC LIMIT ?',
    `words: (${words}) AND scope: (${scopes.join(' OR ')})`,
    below,
    limit,
  )
}

/** The ids of the notes that hold every word, newest first. The last word may be unfinished. */
export function notesHolding(view: View, owners: Owners, text: string, limit: number, below?: number): number[] {
  const phrases = requiredPhrases(text).slice(0, MOST_PHRASES)
  const last = phrases.pop()
  if (last === undefined) return []
  const isOpenEnded = !last.includes(' ') && last.length - 2 >= SHORTEST_PREFIX
  return newestMatches(view, owners, [...phrases, isOpenEnded ? `${last}*` : last].join(' AND '), limit, below)
}

/** The ids of the notes that share the most, and the rarest, words with the text, best first. */
export function notesAbout(view: View, owners: Owners, text: string, limit: number): number[] {
  const scores = new Map<number, number>()
  for (const phrase of subjectPhrases(text).slice(0, MOST_PHRASES)) {
    const ids = newestMatches(view, owners, phrase, MATCHES_READ)
    const weight = Math.log(1 + MATCHES_READ / ids.length)
    for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight)
  }
  return [...scores]
    .toSorted(([a, scoreOfA], [b, scoreOfB]) => scoreOfB - scoreOfA || b - a)
    .slice(0, limit)
    .map(([id]) => id)
}
