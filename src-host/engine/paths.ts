import { isAbsolute, relative, resolve, sep } from 'node:path'

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** The path relative to the folder, with forward slashes. */
export function pathIn(folder: string, path: string): string {
  return relative(folder, resolve(folder, path)).replaceAll(sep, '/')
}
