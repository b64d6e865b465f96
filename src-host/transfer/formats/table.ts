import Papa from 'papaparse'
import { clip } from '../../engine/text.ts'
import { meansFinished, MOST_ROWS, plain, refuseIfTooLong, unreadable, wordSet, type Entry } from './entry.ts'

/** The headers that each field goes by, in `plain` spelling. Of several in one file, the earliest here is used. */
const HEADERS = {
  title: wordSet(
    'title summary taskname tasktitle issuetitle subject name task tasks 标题 任务名称 概要 摘要 主题 名称 任务',
  ),
  description: wordSet('description body details notes 描述 任务描述 说明 详情 备注'),
  key: wordSet('key issuekey 问题关键字 事务关键字'),
  id: wordSet('id issueid taskid number 编号'),
  status: wordSet('statuscategory status state 状态'),
  done: wordSet('done completed completedat canceled resolved 已完成'),
  priority: wordSet('priority 优先级'),
  labels: wordSet('labels label tags 标签'),
  assignee: wordSet('assignee worker owner 负责人 经办人 成员'),
  blockedBy: wordSet('blockedby dependson inwardissuelinkblocks 前置任务'),
}
type Field = keyof typeof HEADERS

const FIELDS = Object.keys(HEADERS) as Field[]
const DELIMITERS = [',', ';', '\t', '|']
/** Stands in for the delimiter of a table with one column. */
const NO_DELIMITER = '\0'
/** How far down the header is looked for. */
const TOP_ROWS = 20
/** A tick, a date, or a percentage that is not below 100. */
const TICKED = /^(yes|y|true|x|是|✓|✔|1|(?!\d\d?([.,]\d+)? ?%?$)\d.*\d.*)$/i

export interface Header {
  delimiter: string
  row: number
  known: number
}

const isBlank = (cells: string[]) => cells.every((cell) => cell.trim() === '')
const isTitleHeader = (cell: string) => HEADERS.title.has(plain(cell))
const knownFields = (cells: string[]) => FIELDS.filter((field) => cells.some((cell) => HEADERS[field].has(plain(cell))))

function topRows(text: string, delimiter: string): string[][] {
  return Papa.parse<string[]>(text.slice(0, 100_000), { delimiter, newline: '\n', preview: TOP_ROWS }).data
}

/** The row that names the most known columns, a title among them. Undefined if the text is no table. */
export function findHeader(text: string): Header | undefined {
  const headers = DELIMITERS.flatMap((delimiter) => {
    const rows = topRows(text, delimiter)
    return rows.flatMap((cells, row) => {
      if (cells.length < 2 || !cells.some(isTitleHeader)) return []
      const known = knownFields(cells).length
      // "Name, address and phone are required" is a line of a list.
      return known > 1 || !isProse(cells, delimiter) ? [{ delimiter, row, known }] : []
    })
  })
  return headers.toSorted((a, b) => b.known - a.known || a.row - b.row)[0]
}

/** A list under a line such as "Title", which is how a spreadsheet saves one column. */
export function findLoneHeader(text: string): Header | undefined {
  const rows = topRows(text, NO_DELIMITER)
  const filled = rows.flatMap((cells, row) => (isBlank(cells) ? [] : [row]))
  const isSetApart = (row: number) => row === filled[0] || (row === filled[1] && isBlank(rows[row - 1] ?? []))
  const row = filled.find((at) => isSetApart(at) && isTitleHeader(rows[at]?.[0] ?? ''))
  return row === undefined ? undefined : { delimiter: NO_DELIMITER, row, known: 1 }
}

const isProse = (cells: string[], delimiter: string) =>
  delimiter !== '\t' && (/^\s*[-*+#] /.test(cells[0] ?? '') || cells.slice(1).some((cell) => cell.startsWith(' ')))

/** Keeps a table whose title column is unknown from being read as a list, a whole row to a title. */
export function refuseUntitledTable(text: string): void {
  for (const delimiter of DELIMITERS) {
    const rows = topRows(text, delimiter).filter((cells) => !isBlank(cells))
    const width = rows.at(-1)?.length ?? 0
    const alike = rows.filter((cells) => cells.length === width && cells[0] !== '' && !isProse(cells, delimiter))
    const isEven = width > 1 && alike.length > 1 && alike.length > rows.length / 2
    const header = rows.find((cells) => knownFields(cells).length > 1) ?? (isEven ? alike[0] : undefined)
    if (!header) continue
    throw unreadable(
      `This looks like a table, but no column is called Title or Summary: its first row is ${JSON.stringify(clip(header.join(' | '), 150))}. Name the column of titles "Title". For GitHub, use gh issue list --json number,title,body,labels,state,url.`,
    )
  }
}

export function readTable(text: string, { delimiter, row: headerRow }: Header): Iterable<Entry> {
  const { data: rows, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: MOST_ROWS + 1 })
  refuseIfTooLong(rows)
  const broken = errors.find(({ row = 0 }) => row >= headerRow)
  if (broken) {
    throw unreadable(
      `Row ${(broken.row ?? 0) + 1} has a quote that is not closed. Inside a quoted cell, write a quote as "".`,
    )
  }
  const header = (rows[headerRow] ?? []).map(plain)
  const columns = Object.fromEntries(
    FIELDS.map((field) => [
      field,
      [...HEADERS[field]].flatMap((name) => header.flatMap((cell, at) => (cell === name ? [at] : []))),
    ]),
  ) as Record<Field, number[]>
  const isHeaderAgain = (cells: string[]) => cells.every((cell, at) => plain(cell) === (header[at] ?? ''))
  const isRule = (cells: string[]) => delimiter === '|' && /^[\s:-]*$/.test(cells.join(''))

  return rows.values().flatMap((cells, row): Entry[] => {
    if (row <= headerRow || isBlank(cells) || isHeaderAgain(cells) || isRule(cells)) return []
    const place = `Row ${row + 1}`
    if (!isBlank(cells.slice(header.length))) {
      throw unreadable(
        `${place} has ${cells.length} cells, but the header has ${header.length}. Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`,
      )
    }
    const values = (field: Field) => columns[field].map((at) => unescapeFormula((cells[at] ?? '').trim()))
    const first = (field: Field) => values(field)[0] || undefined
    // Jira repeats a column for each value; Linear and people put them in one cell.
    const list = (field: Field) =>
      values(field)
        .flatMap((cell) => cell.split(/[,;，；、\n]/))
        .map((item) => item.trim())
        .filter(Boolean)
    return [
      {
        place,
        title: first('title') ?? '',
        description: first('description'),
        key: first('key') ?? first('id'),
        id: first('id'),
        isFinished: values('status').some(meansFinished) || values('done').some((cell) => TICKED.test(cell)),
        priority: first('priority'),
        labels: list('labels'),
        assignee: first('assignee'),
        blockedBy: list('blockedBy'),
      },
    ]
  })
}

/** Squad's own export, like Linear's, puts an apostrophe before a cell that could pass for a formula. */
const unescapeFormula = (cell: string) => cell.replace(/^'\s*(?=[=+\-@＝＋－＠])/, '')
