import { sep } from 'node:path'
import { memo } from '../engine/memo.ts'

/** The root itself, and then each folder above it. */
export function* foldersOf(root: string): Generator<string> {
  for (let end = root.length; end > 0; end = end > 1 ? root.lastIndexOf(sep, end - 2) + 1 : 0) yield root.slice(0, end)
}

/** Who holds which of the paths that `scopeRoots` gives. A look-up costs the same however many hold any. */
export class Claims<Holder> {
  readonly #at = new Map<string, Holder[]>()
  /** For each folder, who holds it or anything in it. */
  readonly #within = new Map<string, Holder[]>()

  add(holder: Holder, roots: readonly string[]): void {
    for (const root of roots) {
      memo(this.#at, root, () => []).push(holder)
      for (const folder of foldersOf(root)) {
        const holders = memo(this.#within, folder, () => [])
        if (holders.at(-1) === holder) break
        holders.push(holder)
      }
    }
  }

  /** Those who hold all of the root. */
  *covering(root: string): Generator<Holder> {
    for (const folder of foldersOf(root)) yield* this.#at.get(folder) ?? []
  }

  /** Those who hold any part of the roots. One may come more than once. */
  *overlapping(roots: readonly string[]): Generator<Holder> {
    for (const root of roots) {
      yield* this.#within.get(root) ?? []
      yield* this.covering(root)
    }
  }
}
