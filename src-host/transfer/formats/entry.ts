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
  /** A line between the items of a list. */
  isProse?: boolean
  priority?: string
  labels?: string[]
  assignee?: string
  blockedBy?: string[]
}

export const unreadable = (cause: string) => new SquadError('invalid_input', `Nothing was imported. ${cause}`)

/** Counts blank and finished ones too. */
export const MOST_ROWS = 20_000

export function refuseIfTooLong<Row>(rows: Row[]): Row[] {
  if (rows.length > MOST_ROWS) throw unreadable(`It has more than ${MOST_ROWS} rows. Import it in parts.`)
  return rows
}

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
