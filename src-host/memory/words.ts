import { literal, runsOf } from '../engine/words.ts'

/** Words that say nothing about a subject. In a small memory they would pass for rare ones. */
const FILLER = new Set(
  `a about all also an and any are as at be but by can do does for from has have how i if in into is it its me must my no
   not of on or our s should so t than that the their them then there these they this to us was we were what when where
   which who why will with you your 的 了 和 是 在 把 我们 一个 这个 那个 需要 可以 什么 如何 怎么`.split(/\s+/),
)

/** FTS5 phrases of which each is a sign that a note is on the text's subject. */
export function subjectPhrases(text: string): string[] {
  const terms = new Set(runsOf(text).flatMap((run) => run.terms))
  return [...terms.difference(FILLER)].map(literal)
}
