import { isAbsolute, join, resolve, sep } from 'node:path'
import picomatch from 'picomatch'
import { scopesOf } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import { memo } from '../engine/memo.ts'
import { isWithin, pathIn } from '../engine/paths.ts'
import type { Task } from '../store/rows.ts'

/** Most scopes are, and resolving a thousand paths is slow. */
const ALREADY_NORMAL = /^[\w*][\w*.-]*(\/[\w*][\w*.-]*)*$/

/** Globs relative to the project, with forward slashes. No scopes means the whole folder. */
export function normalizeScopes(project: string, scopes: readonly string[]): string[] {
  const normalized = scopes.map((scope) => {
    if (ALREADY_NORMAL.test(scope)) return scope
    const path = resolve(project, isAbsolute(scope) ? scope : scope.replaceAll('\\', '/'))
    if (scope.startsWith('!') || scope.startsWith('~') || !isWithin(project, path)) {
      throw new SquadError(
        'invalid_input',
        `The write scope ${JSON.stringify(scope)} is not a path inside ${project}. Give paths or globs relative to that folder.`,
      )
    }
    return pathIn(project, path)
  })
  return normalized.some((scope) => scope === '' || scope === '**') ? [] : [...new Set(normalized)]
}

/**
 * The folders and files that scopes can reach: each glob's fixed start, as an absolute path. Lower case, because
 * taking turns needlessly costs less than two writers in one file.
 */
export function scopeRoots(project: string, scopes: readonly string[]): string[] {
  const bases = scopes.length > 0 ? scopes.map((scope) => picomatch.scan(scope).base) : ['']
  return bases.map((base) => join(resolve(project, base), sep).toLowerCase())
}

const MOST_KNOWN = 1_000
const knownRoots = new Map<string, string[]>()

/** `scopeRoots` as a task stores them. Reading globs is slow, and each transaction asks about every task at work. */
export function storedRoots(task: Pick<Task, 'project' | 'write_scopes'>): string[] {
  return memo(knownRoots, task.write_scopes + task.project, () => scopeRoots(task.project, scopesOf(task)), MOST_KNOWN)
}
