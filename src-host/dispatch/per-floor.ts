import { memo } from '../engine/memo.ts'
import type { View } from '../engine/types.ts'
import type { Floor } from './floor.ts'

/** For a gate, which is asked about many workers and tasks at one moment: reads what they share once. */
export function perFloor<Value>(read: (view: View) => Value): (floor: Floor) => Value {
  return (floor) => memo(floor.shared, read, () => read(floor.view)) as Value
}
