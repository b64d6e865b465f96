// SQLite's tokenizers take a run of Chinese for one word, or miss words under three characters. So text is split
// here, and such runs are indexed as each character and each pair of neighbours.

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`
const RUNS = new RegExp(`([${LETTER}&&${UNSPACED}]+)|[${LETTER}--${UNSPACED}]+`, 'gv')

/** Words that say nothing about a subject. In a small memory they would pass for rare ones. */
const FILLER = new Set(
  `a about all also an and any are as at be but by can do does for from has have how i if in into is it its me must my no
   not of on or our s should so t than that the their them then there these they this to us was we were what when where
   which who why will with you your 的 了 和 是 在 把 我们 一个 这个 那个 需要 可以 什么 如何 怎么`.split(/\s+/),
)

interface Run {
  /** A word, or the overlapping pairs of an unspaced run. */
  terms: string[]
  /** The characters of an unspaced run. */
  singles: string[]
}

function runsOf(text: string): Run[] {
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
const literal = (words: string) => `"${words}"`

/** FTS5 phrases that a note must all match to hold every word of the text. */
export function requiredPhrases(text: string): string[] {
  return runsOf(text).map(({ terms }) => literal(terms.join(' ')))
}

/** FTS5 phrases of which each is a sign that a note is on the text's subject. */
export function subjectPhrases(text: string): string[] {
  const terms = new Set(runsOf(text).flatMap((run) => run.terms))
  return [...terms.difference(FILLER)].map(literal)
}
