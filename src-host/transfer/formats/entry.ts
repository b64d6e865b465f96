import { SquadError } from '../../contract/errors.ts'

/** One task as a file spells it, before it is checked. */
export interface Entry {
  /** Where the person finds it, such as "Row 4". */
  place: string
  title: string
  description?: string
  key?: string
  /** What else the file calls it when another task waits for it. */
  id?: string
  isFinished?: boolean
  priority?: string
  labels?: string[]
  assignee?: string
  blockedBy?: string[]
}

export const unreadable = (cause: string) => new SquadError('invalid_input', `Nothing was imported. ${cause}`)

/** A header or a value without its case, width, spacing and punctuation. */
export const plain = (text: string): string =>
  text
    .slice(0, 100)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')

export const wordSet = (words: string) => new Set(words.split(/\s+/))

const FINISHED = wordSet(`done closed resolved complete completed finished merged released cancelled canceled duplicate
  wontdo wontfix rejected 完成 已完成 关闭 已关闭 已解决 取消 已取消`)

export const meansFinished = (status: string): boolean => FINISHED.has(plain(status))
