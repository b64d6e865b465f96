import type { View } from '../engine/types.ts'
import type { Floor } from './floor.ts'

/** For a gate, which is asked about many workers and tasks at one moment: reads what they share once. */
export function perFloor<Value>(read: (view: View) => Value): (floor: Floor) => Value {
  const known = new WeakMap<Floor, Value>()
  return (floor) => {
    if (!known.has(floor)) known.set(floor, read(floor.view))
    return known.get(floor) as Value
  }
}
