/** `Map.getOrInsertComputed`, which DSH Desktop's Node lacks. A map that already has `most` entries starts afresh. */
export function memo<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value, most = Infinity): Value {
  const found = known.get(key)
  if (found !== undefined || known.has(key)) return found as Value
  const value = compute()
  if (known.size >= most) known.clear()
  known.set(key, value)
  return value
}
