import { realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, isAbsolute, resolve } from 'node:path'
import { SquadError } from '../contract/errors.ts'
import { isSameName, listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'

/** The folder as the file system spells it, with links resolved; undefined if it is not a folder. */
export function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined
  } catch {
    return undefined
  }
}

/** The folder that a path or a workspace's name stands for. A relative path starts at the orchestrator's folder. */
export function resolveProject(view: View, named: string): string {
  const path = named.replace(/^~(?=$|[\\/])/, () => homedir())
  const known = knownProjects(view)
  const matches = isAbsolute(path) ? [] : known.filter(({ name }) => isSameName(name, named))
  const folders = [...new Set(matches.map((match) => realFolder(match.path) ?? match.path))]
  if (folders.length > 1) {
    throw new SquadError(
      'invalid_input',
      `More than one project is called "${named}": ${listed(folders)}. Pass the folder.`,
    )
  }
  const base = view.squad.project
  const candidate = folders[0] ?? (isAbsolute(path) ? path : base && resolve(base, path))
  const folder = candidate && realFolder(candidate)
  if (folder) return folder
  const names = [...new Set(known.map(({ name }) => name))]
  const choices = names.length > 0 ? `, or one of ${listed(names, 20)}` : ''
  throw new SquadError(
    'not_found',
    `The project ${JSON.stringify(named)} is neither a workspace nor a folder. Pass the full path of a folder that exists${choices}.`,
  )
}

function knownProjects({ db, host, squad }: View): { name: string; path: string }[] {
  const own = db.column<string>('SELECT path FROM projects WHERE squad_id = ?', squad.id)
  return [...host.catalog().workspaces, ...own.map((path) => ({ name: basename(path), path }))]
}

export interface Project {
  consent: 'allow' | 'deny' | null
  /** Whether Squad made the folder's DSH workspace, and so removes it again. */
  made_workspace: 0 | 1
  /** Whether its writers are to have a checkout each. */
  isolated: 0 | 1
}

export function findProject({ db, squad }: View, path: string): Project | undefined {
  return db.get('SELECT * FROM projects WHERE squad_id = ? AND path = ?', squad.id, path)
}

export function saveProject({ db, squad }: Tx, path: string, changes?: Partial<Project>): void {
  db.run('INSERT OR IGNORE INTO projects (squad_id, path) VALUES (?, ?)', squad.id, path)
  if (changes) db.update('projects', { squad_id: squad.id, path }, changes)
}
