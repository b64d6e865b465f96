import { copyFileSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { Settings } from '../contract/settings.ts'
import { Engine } from '../engine/engine.ts'
import { execute, parseInput } from '../engine/execute.ts'
import { FEATURES } from '../features.ts'
import { listenerFor } from '../listener.ts'
import { squadNamed } from '../roster/squads.ts'
import { migrationsOf } from '../store/schema.ts'
import { databaseIn, Store } from '../store/store.ts'
import { SimulatedHost } from './simulated-host.ts'

/** The person's commands and reads over every feature, on a real database that holds the squad "crew". */
export async function openDesk(databaseToCopy) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'squad-desk-')))
  if (databaseToCopy) copyFileSync(databaseToCopy, databaseIn(folder))
  const store = new Store(folder, migrationsOf(FEATURES), async () => {})
  const host = new SimulatedHost()
  const errors = []
  const engine = new Engine({
    store,
    host,
    settings: Settings.parse({}),
    features: FEATURES,
    log: (error) => errors.push(error),
  })
  host.listener = listenerFor(engine)
  engine.ticker.tick()
  onTestFinished(() => {
    engine.close()
    store.close()
    rmSync(folder, { recursive: true })
    expect(errors).toEqual([])
  })

  async function run(name, input = {}, squad = 'crew') {
    const command = engine.parts('commands').find((known) => known.name === name)
    const request = { caller: { kind: 'person' }, input, squadId: () => squadNamed(engine, squad) }
    return (await execute(engine, command, request)).output
  }
  async function get(path, params = {}, squad = 'crew') {
    const query = engine.parts('queries').find((known) => known.path === path)
    return query.run(engine.view(squadNamed(engine, squad)), parseInput(query.input, params))
  }
  /** Every page of a route that has a cursor. */
  async function all(path, params = {}, squad = 'crew') {
    const items = []
    for (let page; page?.next_cursor !== null; items.push(...page.items)) {
      page = await get(path, { ...params, cursor: page?.next_cursor }, squad)
    }
    return items
  }
  const create = (tasks, squad) =>
    run('task_create', { tasks: tasks.map((task) => ({ project: folder, status: 'backlog', ...task })) }, squad)
  /** Saves a plan, accepts its warnings, and starts it. */
  async function runPlan(draft) {
    host.refreshCatalog = async () => {}
    const { id, revision } = await run('plan_save', draft)
    const stamp = { id, revision }
    await run('plan', { action: 'preflight', ...stamp })
    for (const warning of (await get('plans/:id', { id })).preflight.warnings)
      await run('plan_accept', { ...stamp, warning: warning.id })
    await run('plan_approve', stamp)
    await run('plan_run', { ...stamp, confirmation: (await run('plan_confirm', stamp)).confirmation })
  }

  if (!databaseToCopy) await run('start', { name: 'crew' })
  return { folder, engine, db: store.db, run, get, all, create, runPlan }
}
