import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'

export type Localized<Text> = Record<Language, Text>

/** Pairs English text with its Chinese, which must have the same shape. */
export function localized<Text>(en: Text, zh: NoInfer<Text>): Localized<Text> {
  return { en, zh }
}

export function useText<Text>(text: Localized<Text>): Text {
  return text[useLanguage()]
}

/** For English: "1 task", "1,200 tasks". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
