// SQLite's tokenizers take a run of Chinese for one word, or miss words under three characters. So text is split
// here, and such runs are indexed as each character and each pair of neighbours.

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`
const RUNS = new RegExp(`([${LETTER}&&${UNSPACED}]+)|[${LETTER}--${UNSPACED}]+`, 'gv')

interface Run {
  /** A word, or the overlapping pairs of an unspaced run. */
  terms: string[]
  /** The characters of an unspaced run. */
  singles: string[]
}

export function runsOf(text: string): Run[] {
  return Array.from(text.normalize('NFKC').toLowerCase().matchAll(RUNS), ([run, unspaced]) => {
    const characters = unspaced ? [...unspaced] : []
    if (characters.length < 2) return { terms: [run], singles: [] }
    return { terms: characters.slice(1).map((second, index) => characters[index] + second), singles: characters }
  })
}

/** The text as it is indexed. */
export function indexedWords(text: string): string {
  return runsOf(text)
    .flatMap(({ terms, singles }) => [...terms, ...singles])
    .join(' ')
}

// A run holds only letters, digits and marks, so nothing that was typed can close these quotes.
export const literal = (words: string) => `"${words}"`

/** FTS5 phrases that a text must all match to hold every word of this one. */
export function requiredPhrases(text: string): string[] {
  return runsOf(text).map(({ terms }) => literal(terms.join(' ')))
}
