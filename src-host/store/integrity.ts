import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { Worker } from 'node:worker_threads'
import { isSqliteError } from './db.ts'
import { databaseIn } from './store.ts'

const QUICK_CHECK = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads')
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  const db = new DatabaseSync(workerData, { readOnly: true, timeout: 1000 })
  let verdict
  try {
    verdict = db.prepare('PRAGMA quick_check(1)').get().quick_check
  } finally {
    db.close()
  }
  parentPort.postMessage(verdict)`

/** Outlives a reload of the plugin, which then leaves no gap in which workers' chats have no role. */
const sound = new Set<string>()

/** Throws if the database is damaged. That takes reading every page, so it happens on a thread of its own. */
export async function refuseDamaged(folder: string): Promise<void> {
  const file = databaseIn(folder)
  const verdict = sound.has(file) || !existsSync(file) ? 'ok' : await quickCheck(file)
  if (verdict !== 'ok') {
    const message = `${file} is damaged (${verdict}) and was left untouched. Restore a backup, or move it away to start afresh, then restart DSH.`
    throw Object.assign(new Error(message), { code: 'damaged_database' })
  }
  sound.add(file)
}

async function quickCheck(file: string): Promise<string> {
  try {
    const [verdict] = await once(new Worker(QUICK_CHECK, { eval: true, workerData: file, execArgv: [] }), 'message')
    return verdict
  } catch (error) {
    if (isSqliteError(error, 'corrupt', 'notADatabase')) return error.message
    throw error
  }
}
