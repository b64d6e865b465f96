/** Saves a test's database as the fixture of this version, which every later version must open. */
import { readFileSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import manifest from '../../package.json' with { type: 'json' }
import { REPO } from './paths.ts'

/** DSH must be stopped. */
export function keepDatabase(home: string): void {
  const fixture = join(REPO, 'src-host/tests/databases', `${manifest.version}.db`)
  rmSync(fixture, { force: true })
  {
    using source = new DatabaseSync(join(home, 'squad/squad.db'))
    source.prepare('VACUUM INTO ?').run(fixture)
    using copy = new DatabaseSync(fixture)
    replaceText(copy, dirname(home), '/example')
    copy.exec('PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM')
  }
  const bytes = readFileSync(fixture)
  if (![dirname(home), REPO, `${homedir()}/`].some((path) => bytes.includes(path))) return
  rmSync(fixture)
  throw new Error('The database still holds a path of this machine.')
}

function replaceText(db: DatabaseSync, from: string, to: string): void {
  const columns = db.prepare(`
    SELECT t.name AS owner, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
    WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT LIKE 'sqlite%' AND c.type = 'TEXT'`)
  for (const { owner, name } of columns.all())
    db.prepare(`UPDATE ${owner} SET "${name}" = replace("${name}", ?1, ?2) WHERE instr("${name}", ?1)`).run(from, to)
}
