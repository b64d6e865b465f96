import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { openDesk } from '../../tests/desk.ts'

const ROWS = [
  ['Title', 'Description', 'Priority', 'Labels'],
  ['Fix the café menu, again', 'Line one\nsays "two"; really', 'High', 'ui, bug'],
  ['Update prices (€)', '', '', ''],
]
const TASKS = [
  { title: ROWS[1][0], description: ROWS[1][1], priority: 'high', labels: ['ui', 'bug'], status: 'backlog' },
  { title: ROWS[2][0], description: '', priority: 'normal', labels: [], status: 'backlog' },
]
const csv = (rows = ROWS, options = {}) => Papa.unparse(rows, { newline: '\n', ...options })
const preview = async (input) => (await openDesk()).run('task_import', { preview: true, ...input })

test.each(
  Object.entries({
    clean: csv(),
    semicolons: csv(ROWS, { delimiter: ';' }),
    'a paste from a spreadsheet': csv(ROWS, { delimiter: '\t' }),
    'a BOM and CRLF': `\uFEFF${csv().replaceAll('\n', '\r\n')}\r\n`,
    "Excel's sep line": `sep=;\n${csv(ROWS, { delimiter: ';' })}`,
    'other header case': csv([[' TITLE ', 'description', 'PRIORITY', 'tags'], ...ROWS.slice(1)]),
    'Chinese headers': csv([['标题', '描述', '优先级', '标签'], ...ROWS.slice(1)]),
    'a title row and empty rows': csv([['Tasks', '', '', ''], [], ROWS[0], ROWS[1], ['', '', '', ''], ROWS[2], []]),
    'a code fence from a chat': `\`\`\`csv\n${csv()}\n\`\`\`\n`,
    'a repeated header': csv([ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
  }),
)('a table gives the same tasks: %s', async (_form, text) => {
  expect(await preview({ text })).toMatchObject({ format: 'csv', tasks: TASKS, skipped: [], dropped: [] })
})

test('a file is read in the encoding that a spreadsheet saved it in', async () => {
  const read = async (bytes, encoding) => (await preview({ file: bytes.toString('base64'), encoding })).tasks
  expect(await read(Buffer.from(`\uFEFF${csv()}`, 'utf16le'))).toMatchObject(TASKS)
  expect(await read(Buffer.from(csv().replace('€', '\x80'), 'latin1'))).toMatchObject(TASKS)
  const gbk = Buffer.from('b1eacce22cc3e8caf60d0ad0deb8b4b9baceefb3b5b5c4b4edcef32cd5e2cac7d2bbb8f6cecacce2', 'hex')
  expect(await read(gbk)).toMatchObject([{ title: '修复购物车的错误', description: '这是一个问题' }])
  await expect(read(gbk, 'utf-8')).rejects.toThrow("can't be read as utf-8")
})

test('lists keep each title as typed, and a checklist leaves out what is ticked', async () => {
  const titles = async (text) => (await preview({ text })).tasks.map(({ title }) => title)
  const lines = ['Name, address and phone are required', '[bug] Fix __init__.py', 'Summary', 'Tidy up; then ship']
  for (const bullet of ['', '- ', '• ', '1. ', '1、', '  * [ ] ', '[ ] ', '-\u00A0[\u00A0]\u00A0']) {
    expect(await titles(lines.map((line) => bullet + line).join('\r\n')), bullet).toEqual(lines)
  }
  expect(await titles('$ gh issue list --json title\n\u001B[1m[{"title": "One"}]\u001B[m')).toEqual(['One'])
  expect(await titles('Title\n"One, two"\nThree\n')).toEqual(['One, two', 'Three'])
  expect(await titles('| Task | Owner |\n|---|:--|\n| One | |\n')).toEqual(['One'])
  const text = '# Release\n\nSome prose.\n\n- [x] Old\n- [ ] New\n  - [ ] detail\n\n```\n- not a task\n```\n'
  expect(await preview({ text })).toMatchObject({
    tasks: [{ title: 'New', description: '- [ ] detail' }],
    skipped: [
      { reason: 'prose', examples: ['Some prose.'] },
      { reason: 'finished', count: 1, examples: ['Old'] },
    ],
  })
  expect((await preview({ text, include_finished: true })).tasks).toHaveLength(2)
})

test('Jira, Linear and GitHub exports keep keys, labels and links, and a second import adds nothing', async () => {
  const { folder, run, get, all } = await openDesk()
  const bring = (text) => run('task_import', { text, project: folder })
  const jira = [
    'Summary,Issue key,Issue id,Issue Type,Status,Priority,Assignee,Resolved,Labels,Labels,Description,Inward issue link (Blocks)',
    'Pay by card,SHOP-2,10002,Task,In Progress,Highest,someone,,pay,api,"Steps:\r\n1. Pay",SHOP-3',
    'Card form,SHOP-3,10003,Story,To Do,Medium,,,,,,SHOP-1',
    'Cart,SHOP-1,10001,Story,Shipped,Low,,05/Mar/24 5:30 PM,,,,',
  ].join('\r\n')
  expect(await bring(jira)).toMatchObject({ dropped: [{ kind: 'assignee', values: ['someone'] }] })
  await bring(
    'ID,Team,Title,Description,Status,Priority,Project,Labels,Completed,Canceled,Blocked by\n' +
      'ENG-1,Eng,\'- dark mode,,Todo,No priority,Launch,"Feature, UI",,,SHOP-2\nENG-2,Eng,Old,,Canceled,Low,,,,2026-02-01',
  )
  const issue = {
    number: 7,
    title: 'Crash',
    body: 'On start',
    url: 'https://example.com/o/app/issues/7',
    state: 'OPEN',
  }
  await bring(
    JSON.stringify([
      { ...issue, labels: [{ id: 'x', name: 'bug' }] },
      { title: 'Gone', state: 'CLOSED' },
    ]),
  )

  expect(await all('board')).toMatchObject([
    { key: 'SHOP-2', status: 'backlog', priority: 'urgent', labels: ['api', 'pay'], blocked_by: [2] },
    { key: 'SHOP-3', priority: 'normal', blocked_by: [] },
    { key: 'ENG-1', title: '- dark mode', labels: ['Feature', 'UI'], blocked_by: [1] },
    { key: 'app-7', labels: ['bug'] },
  ])
  expect((await get('tasks/:id', { id: 4 })).description).toBe(`On start\n\n${issue.url}`)
  expect(await bring(jira)).toMatchObject({ tasks: [], skipped: [{ reason: 'duplicate', count: 2 }, { count: 1 }] })
})

test('a task that is partly done is not finished', async () => {
  const marks = ['0', '50', '12.5%', '100', '100%', '1', '2027-01-05', '5.1.27']
  const { tasks } = await preview({ text: csv([['Subject', '% Done'], ...marks.map((mark) => [mark, mark])]) })
  expect(tasks.map(({ title }) => title)).toEqual(['0', '50', '12.5%'])
})

test.each([
  ['Thing,Who\nFix it,me\nShip it,me', 'no column is called Title'],
  ['12\tOPEN\tCrash\tbug\n13\tOPEN\tHang\tbug', 'gh issue list --json'],
  ['Title,Priority\nOne,Low\n"Two,High\nThree,Low', 'Row 3 has a quote'],
  ['Title,Priority\nOne, two,Low', 'Row 2 has 3 cells'],
  [`Fine\n${'long '.repeat(70)}`, 'Line 2: the title is longer than'],
  ['ID,Title,Blocked by\n1,A,2\n2,B,1', 'Row 2 waits for Row 3'],
  ['[{"number": 1}]', 'no usable "title"'],
  ['[{"title": "cut', 'not valid'],
  ['PK\u0003\u0004\0\0', 'not plain text'],
  [' \n', 'no tasks'],
  ['Title,Key\n'.repeat(30_000), 'more than 20000 rows'],
  ['x\n'.repeat(1_001), 'at most 1000'],
])('bad input %#: adds nothing, and the message names the cause', async (text, cause) => {
  const { folder, run, all } = await openDesk()
  await expect(run('task_import', { text, project: folder })).rejects.toThrow(cause)
  expect(await all('board')).toEqual([])
})

test('no cell of an exported board can act as a formula, and the file imports as the same tasks', async () => {
  const { folder, run, get, create } = await openDesk()
  const titles = ['=1+1', '+cmd', '-2', '@SUM(A1)', '＝1', '普通; =1']
  await create(
    titles.map((title, index) => ({
      title,
      description: `${title}\nmore`,
      labels: ['=x'],
      blocked_by: index ? ['first'] : [],
      key: index ? undefined : 'first',
    })),
  )
  await create([{ title: 'Spaced', description: ' \n=1+1' }])
  const bytes = Buffer.from(await (await get('export/board.csv')).arrayBuffer())
  expect(
    Papa.parse(bytes.toString())
      .data.flat()
      .filter((cell) => /^\s*[=+\-@＝]/.test(cell)),
  ).toEqual([])

  await run('start', { name: 'copy' })
  const { tasks } = await run('task_import', { file: bytes.toString('base64'), project: folder }, 'copy')
  expect(tasks.slice(0, -1)).toMatchObject(
    titles.map((title, index) => ({
      title,
      description: `${title}\nmore`,
      labels: ['=x'],
      blocked_by_count: index ? 1 : 0,
    })),
  )
})

test('a long checklist gives each item whole, wherever its lines fall', async () => {
  const nested = (index) => ['```', ...Array(index === 300 ? 2500 : index % 7).fill('- not a task'), '```']
  const tasks = Array.from({ length: 600 }, (_, index) => ({ title: `Item ${index}`, lines: nested(index) }))
  const text = tasks.flatMap(({ title, lines }) => [`- [ ] ${title}`, ...lines.map((line) => `  ${line}`)]).join('\n')
  const { run, get, folder } = await openDesk()
  const imported = await run('task_import', {
    text: `\`\`\`\n${'- code\n'.repeat(1500)}\`\`\`\n\n${text}`,
    project: folder,
  })
  expect(imported).toMatchObject({ format: 'markdown', skipped: [], tasks: tasks.map(({ title }) => ({ title })) })
  for (const [index, { lines }] of tasks.entries())
    expect((await get('tasks/:id', { id: index + 1 })).description).toBe(lines.join('\n'))
})
