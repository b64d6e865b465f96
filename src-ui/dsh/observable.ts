/** A changing value as DSH offers it. Its methods may need their `this`. */
export interface Source<Value> {
  subscribe(listener: () => void): () => void
  getSnapshot(): Value
}

/** A changing value as Squad's views read it. `get` returns the same object until there is a change. */
export interface Observable<Value> {
  subscribe: (listener: () => void) => () => void
  get: () => Value
}
