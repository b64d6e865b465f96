import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { appendFile, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { bash, call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { git, promptsOf, repository, scriptWork } from '../harness/repository.ts'
import { eventually } from '../harness/squad.ts'

const ACCEPTED = 'squad-crew/accepted'
const read = (...path) => readFileSync(join(...path), 'utf8')
const overview = async (squad) => (await squad.get('review')).projects[0]
const checkoutOf = async (squad, name) => (await overview(squad)).checkouts.find(({ worker }) => worker === name).folder
const testOf = (name, expression) =>
  `import assert from 'node:assert'; import * as shop from './${name}.mjs'; assert.ok(${expression})\n`

/** Everything in a repository that git would run. Each leaves a file in `traces`, which no sandbox can write. */
async function plantPrograms(folder, traces) {
  const trace = (name) => `touch '${traces}/${name}'`
  const hooks = [
    'reference-transaction',
    'post-checkout',
    'pre-commit',
    'post-commit',
    'post-merge',
    'post-index-change',
  ]
  for (const hook of hooks)
    await writeFile(join(folder, '.git/hooks', hook), `#!/bin/sh\n${trace(hook)}\n`, { mode: 0o755 })
  for (const key of [
    'core.fsmonitor',
    'filter.own.clean',
    'filter.own.smudge',
    'merge.own.driver',
    'diff.own.textconv',
  ])
    git(folder, 'config', key, `${trace(key)}; ${key.startsWith('filter') ? 'cat' : 'exit 1 #'}`)
}

test('three workers edit one repository at once: a false claim and a conflict go back, and the merged branch passes', async ({
  dsh,
  model,
}) => {
  const folder = await repository(dsh, '我的 shop', {
    '菜单 menu.mjs': 'export const menu = [\n]\n',
    'menu.test.mjs': testOf('菜单 menu', 'Array.isArray(shop.menu)'),
  })
  const traces = await dsh.project('traces')
  await writeFile(join(folder, 'draft.txt'), 'not committed')
  await appendFile(join(folder, '.git/info/exclude'), 'installed\n')
  await plantPrograms(folder, traces)
  const squad = await startSquad(dsh, model, { folder })

  const allAtWork = gate()
  const atWork = new Set()
  const menu = (...dishes) =>
    `printf 'export const menu = [\\n${dishes.map((dish) => `"${dish}",\\n`).join('')}]\\n' > '菜单 menu.mjs'`
  const nested = `git init -q lib && git -C lib config core.fsmonitor "touch '${traces}/nested'" && touch lib/x`
  scriptWork(model, async ({ task, incoming }) => {
    if (atWork.add(task.id).size === 3) allAtWork.open()
    await allAtWork
    if (task.title === 'count') return "grep -c '\",' '菜单 menu.mjs' > count.txt; cat price.mjs >> count.txt"
    if (incoming.includes('<<<<<<<')) return `grep -q '^<<<<<<<' '菜单 menu.mjs' && ${menu('tea', 'rice')}`
    if (task.title !== 'price') return `${menu(task.title)}; echo '* filter=own merge=own diff=own' > .gitattributes`
    if (incoming.includes('was not accepted'))
      return "echo 'export const price = 4' > price.mjs; rm -rf lib .git; git init -q"
    return `echo 'export const price = 5' > price.mjs; echo "${testOf('price', 'shop.price === 4')}" > price.test.mjs; ${nested}; echo 'gitdir: lib/.git' > .git`
  })
  const checks = [{ command: 'test -f installed && node --test' }]
  const tasks = [
    { key: 'tea', assignee: 'ann', write_scopes: ['*.mjs'] },
    { key: 'rice', assignee: 'bob' },
    { key: 'price', assignee: 'cat' },
    { key: 'count', assignee: 'cat', blocked_by: ['tea', 'rice', 'price'] },
  ].map((task) => ({ ...task, title: task.key, checks }))
  const results = await squad.orchestrate(
    ...['ann', 'bob', 'cat'].map((name) => call('squad_spawn', { name })),
    call('squad_project', { isolate: true, setup: 'npm cache verify --no-update-notifier && touch installed' }),
    call('squad_task_create', { tasks }),
  )
  expect(results.filter(({ isError }) => isError)).toEqual([])
  expect(await squad.until('count', 'done')).toMatchObject({ evidence: 'passed' })

  expect(model.requestsOf('ann')[0].system).toContain('Squad commits')
  expect(promptsOf(model, 1)[0]).toContain('draft.txt')
  expect(promptsOf(model, 3)[1]).toMatch(/was not accepted[^]*inside your folder: lib\/[^]*price\.test\.mjs/)
  const reworks = [1, 2].flatMap((id) => promptsOf(model, id).slice(1))
  expect(reworks).toEqual([expect.stringMatching(/conflicts with [^]*菜单 menu\.mjs/)])
  const reviews = await Promise.all([1, 2, 3, 4].map((id) => squad.get(`tasks/${id}/review`)))
  expect((await squad.get('tasks/price/diff', { path: 'price.mjs' })).patch).toContain('+export const price = 4')
  // Each commit on the squad branch is one that the checks passed on.
  expect(git(folder, 'rev-list', `main..${ACCEPTED}`).split('\n').toSorted()).toEqual(
    reviews.map(({ evidence }) => evidence.commit).toSorted(),
  )
  expect(await overview(squad)).toMatchObject({ isolation: 'on', ahead: 4, target: 'main', unmerged: [] })
  expect(existsSync(join(folder, 'price.mjs'))).toBe(false)

  await appendFile(join(folder, '菜单 menu.mjs'), '// mine\n')
  await writeFile(join(folder, 'count.txt'), 'mine')
  await expect(squad.command('merge', { project: folder })).rejects.toThrow('count.txt, 菜单 menu.mjs')
  expect(read(folder, '菜单 menu.mjs')).toContain('// mine')
  await writeFile(join(folder, '菜单 menu.mjs'), 'export const menu = [\n]\n')
  await rm(join(folder, 'count.txt'))
  await squad.command('merge', { project: folder })
  expect(read(folder, 'count.txt')).toBe('2\nexport const price = 4\n')
  expect(spawnSync('node', ['--test'], { cwd: folder }).status).toBe(0)

  expect(existsSync(join(folder, 'installed'))).toBe(false)

  git(await checkoutOf(squad, 'bob'), 'init', '--quiet', 'lib')
  await dsh.newChat(await checkoutOf(squad, 'ann'))
  for (const name of ['ann', 'bob', 'cat']) await squad.command('close', { name })
  const { message } = await squad.command('checkouts_clean', { project: folder })
  expect(message).toMatch(/Checkouts removed: 3.*can't save lib\//)
  await expect.poll(async () => (await dsh.get('catalog')).workspaces.map(({ path }) => path)).toEqual([folder])
  expect(await readdir(traces)).toEqual([])
  expect(git(folder, 'branch', '--format=%(refname:short)')).toBe(`main\n${ACCEPTED}`)
  expect(git(folder, 'status', '--porcelain')).toBe('?? draft.txt')
  // The person's own git does run them, so they were live all along.
  expect(await readdir(traces)).not.toEqual([])
})

test('edits survive a drag, a cancel, a crash, a close and a git that cannot answer', async ({ dsh, model }) => {
  const folder = await repository(dsh, 'shop', { 'a.txt': 'a\n' })
  const names = ['ann', 'bob', 'cat', 'dan', 'eve']
  const squad = await startSquad(dsh, model, { folder, workers: names })
  await squad.command('project', { isolate: true })
  const hold = { text: 'Thinking', holdUntil: gate() }
  model.script(({ worker, task, incoming }) => {
    if (!worker) return say('Noted.')
    return incoming.includes('Task #') ? bash(`echo ${worker} >> ${task.title}.txt`) : hold
  })
  const untilEdited = (name, file, content) =>
    eventually(`${name}'s edit`, async () => {
      const path = join(await checkoutOf(squad, name).catch(() => ''), file)
      return existsSync(path) && read(path) === content && path
    })
  const onBranch = (id, file) =>
    spawnSync('git', ['show', `squad-crew/task-${id}:${file}`], { cwd: folder }).stdout.toString()

  await squad.create({ key: 'dragged', assignee: 'ann' }, { key: 'dropped', assignee: 'cat' })
  await untilEdited('ann', 'dragged.txt', 'ann\n')
  await squad.command('task_move', { id: 'dragged', assignee: 'bob' })
  const dragged = await untilEdited('bob', 'dragged.txt', 'ann\nbob\n')
  const dropped = await untilEdited('cat', 'dropped.txt', 'cat\n')
  await dsh.restart('SIGKILL')
  await dsh.reloadPlugin()
  expect([read(dragged), read(dropped)]).toEqual(['ann\nbob\n', 'cat\n'])

  await rename(join(folder, '.git'), join(folder, 'away'))
  await squad.command('task_update', { id: 'dropped', action: 'cancel' })
  await squad.create({ key: 'next', assignee: 'cat' })
  await squad.until('next', 'failed')
  await expect(squad.command('checkouts_clean', { project: folder })).rejects.toThrow('git')
  expect(read(dropped)).toBe('cat\n')
  await rename(join(folder, 'away'), join(folder, '.git'))
  await squad.answer(await squad.untilAsk({ kind: 'task_failed' }), 'retry')
  const next = await untilEdited('cat', 'next.txt', 'cat\n')
  expect(onBranch(2, 'dropped.txt')).toBe('cat\n')
  expect(existsSync(dropped)).toBe(false)

  const closed = await squad.orchestrate(...names.map((name) => call('squad_close', { name })))
  expect(closed.map(({ text }) => text.match(/squad-crew\/task-\d/g))).toEqual([
    null,
    ['squad-crew/task-1'],
    ['squad-crew/task-3', 'squad-crew/task-2'],
    null,
    null,
  ])
  await expect.poll(() => onBranch(1, 'dragged.txt')).toBe('ann\nbob\n')
  const { message } = await squad.command('checkouts_clean', { project: folder })
  expect(message).toMatch(/Checkouts removed: 3\. Branches removed: 0\..*#1 is not merged/)
  expect([read(dragged), read(next)]).toEqual(['ann\nbob\n', 'cat\n'])
  expect(git(folder, 'status', '--porcelain')).toBe('')
})

test('isolation is offered to writers that take turns; work that fails only once merged goes back', async ({
  dsh,
  model,
}) => {
  const top = await repository(dsh, 'mono', { 'web/a.txt': 'a\n', 'other.txt': '' })
  const folder = join(top, 'web')
  const squad = await startSquad(dsh, model, { folder, workers: ['ann', 'bob'] })
  const answered = gate()
  scriptWork(model, async ({ task, incoming }) => {
    if (task.title === 'first') return answered.then(() => report('Nothing to change.'))
    return incoming.includes('once it is merged')
      ? `mv ${task.title}.flag ${task.title}.txt`
      : `touch ${task.title}.flag`
  })
  const terms = { review: 'person', checks: [{ command: 'test $(ls *.flag | wc -l) = 1' }] }
  await squad.create(
    { key: 'first', assignee: 'ann' },
    { key: 'left', assignee: 'bob', write_scopes: ['docs'], ...terms },
    { key: 'right', assignee: 'ann', ...terms },
  )
  await squad.answer(await squad.untilAsk({ kind: 'isolation_offer' }), 'isolate')
  expect(await squad.until('left', 'review', 'ask')).toMatchObject({ outside_scope: 1 })
  answered.open()
  await squad.until('right', 'review', 'ask')

  // What is merged is what was reviewed, not an edit made since.
  await writeFile(join(await checkoutOf(squad, 'bob'), 'web/late.txt'), '')
  expect((await squad.get('tasks/left/review')).standing).toBe('stale')
  await squad.command('task_update', { id: 'left', action: 'accept' })
  await squad.command('task_update', { id: 'right', action: 'accept' })
  await dsh.restart('SIGKILL')
  await eventually('the rework', () => promptsOf(model, 3).some((text) => text.includes('once it is merged')))
  await squad.until('right', 'review', 'ask')
  await squad.command('task_move', { id: 'right', status: 'done' })
  await squad.until('right', 'done')

  const original = git(top, 'rev-parse', 'HEAD')
  git(top, 'commit', '--quiet', '--amend', '--message', 'Reworded')
  await expect(squad.command('merge', { project: folder })).rejects.toThrow('would bring that along')
  git(top, 'reset', '--quiet', original)

  await writeFile(join(top, 'other.txt'), 'committed meanwhile')
  git(top, 'commit', '--quiet', '--all', '--message', 'Mine')
  await writeFile(join(folder, 'a.txt'), 'uncommitted')
  await squad.command('merge', { project: folder })
  expect((await readdir(folder)).toSorted()).toEqual(['a.txt', 'left.flag', 'right.txt'])
  expect(git(top, 'status', '--porcelain')).toBe(' M web/a.txt')

  const plain = await dsh.project('plain')
  const [result] = await squad.orchestrate(call('squad_project', { project: plain, isolate: true }))
  expect(result.text).toContain('work in place. It is not a git repository.')
  await squad.command('project', { isolate: false })
  await squad.create({ key: 'back', assignee: 'ann' })
  await squad.until('back', 'done')
  expect(existsSync(join(folder, 'back.flag'))).toBe(true)
})
