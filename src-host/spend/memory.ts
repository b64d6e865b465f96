import type { Core } from '../engine/types.ts'

const MOST_KEPT = 1_000

/** A map for each running plugin, of things not worth storing. It forgets what was used longest ago. */
export function memory<Value>(create: () => Value) {
  const maps = new WeakMap<Core, Map<string, Value>>()
  return {
    of(core: Core, key: string): Value {
      const map = maps.get(core) ?? new Map<string, Value>()
      const value = map.get(key) ?? create()
      map.delete(key)
      maps.set(core, map.set(key, value))
      if (map.size > MOST_KEPT) map.delete(map.keys().next().value as string)
      return value
    },
    forget: (core: Core, key: string): void => void maps.get(core)?.delete(key),
  }
}
