import { createContext, useContext, type Provider } from 'react'

/** A context with no default: its provider, and a hook that reads it. */
export function requiredContext<Value>(name: string): [Provider<Value | null>, () => Value] {
  const context = createContext<Value | null>(null)
  function useValue(): Value {
    const value = useContext(context)
    if (value === null) throw new Error(`The ${name} context has no provider here.`)
    return value
  }
  return [context.Provider, useValue]
}
