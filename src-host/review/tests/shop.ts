import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openAsks } from '../../asks/asks.ts'
import { textsOf } from '../../board/tasks.ts'
import { FEATURES } from '../../features.ts'
import { folderOf, getWorker } from '../../roster/workers.ts'
import { CHAT, openCrew } from '../../tests/crew.ts'
import { dossierOf } from '../dossier.ts'

const AS_PERSON = ['-c', 'user.name=Pat', '-c', 'user.email=pat@localhost', '-c', 'commit.gpgsign=false']

/** A simulated squad on a real repository, with the writers cy and di and the reader eve. Commands really run. */
export async function openShop() {
  const crew = await openCrew()
  const { world } = crew
  const { host } = world
  const project = join(world.folder, 'shop')
  const git = (...args) => execFileSync('git', [...AS_PERSON, ...args], { cwd: project, encoding: 'utf8' })

  function commit(file, text) {
    writeFileSync(join(project, file), text)
    git('add', '.')
    git('commit', '--quiet', '--message', `Write ${file}`)
  }

  /** Lets everything that is due run to its end, git included. */
  async function rest() {
    do await sleep(2).then(() => crew.pass(1))
    while (world.rows('SELECT id FROM outbox').some((row) => world.engine.isDelivering(row)))
  }

  const shop = {
    ...crew,
    project,
    git,
    commit,
    rest,
    person: (name, input) => crew.person(name, input).then(rest),
    create: (task) => shop.person('task_create', { tasks: [{ title: 'Work', ...task }] }),
    tool: (...args) => crew.tool(...args).finally(rest),
    endTurn: (name) => crew.endTurn(name).then(rest),
    report: (name) => crew.tool('report', { status: 'done', summary: 'Done.' }, name).then(() => shop.endTurn(name)),
    write: (name, file, text = name) => writeFileSync(join(folderOf(getWorker(world.view, name)), file), text),
    asks: () => openAsks(world.view, 'person').filter(({ kind }) => kind !== 'isolation_offer'),
    answer: (answer) => shop.person('ask_answer', { id: shop.asks()[0].id, answer }),
    brief: (id) => textsOf(world.view, id).description,
    changed: (id) => dossierOf(world.view, id).files.map(({ path }) => path),
  }

  mkdirSync(project)
  git('init', '--quiet')
  commit('.gitignore', 'installed\n')
  world.extras = FEATURES.filter(({ name }) => name === 'plans' || name === 'review')
  host.dataFolder = () => world.folder
  host.refreshCatalog = async () => {}
  host.runCommand = async ({ command, folder }) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: folder, encoding: 'utf8' })
    return { exitCode: status, timedOut: false, stdout, stderr }
  }
  world.boot()
  host.sessions.set(CHAT, { log: [], folder: world.folder })
  for (const name of ['cy', 'di']) await shop.person('spawn', { name, project })
  await shop.person('spawn', { name: 'eve', project, access: 'read-only' })
  return shop
}
