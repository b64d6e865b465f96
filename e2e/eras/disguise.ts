/** Shows Squad the real DSH as another era. Nothing changes for DSH itself, or for its other plugins. */
import type { Agent, Context, Session } from '../../src-host/dsh/types.ts'
import type { Era, Members } from './eras.ts'

type Callback = (...args: unknown[]) => unknown

const isObject = (value: unknown): value is Members => typeof value === 'object' && value !== null
const isPlain = (value: unknown): value is Members =>
  isObject(value) && Object.getPrototypeOf(value) === Object.prototype

export function disguise(root: Context, eras: Era[]): Context {
  const views = new WeakMap<object, object>()
  const reals = new WeakMap<object, object>()
  const merged = (of: (era: Era) => Members | null | undefined): Members => Object.assign({}, ...eras.map(of))

  /** The target is a blank, since a proxy of a frozen object may not differ from it. */
  function viewOf(real: object, read: (key: string) => unknown, has = (key: string) => key in real): object {
    const view = new Proxy(
      {},
      {
        get: (_, key) => (typeof key === 'string' ? read(key) : Reflect.get(real, key)),
        has: (_, key) => has(key as string),
        set: (_, key, value) => Reflect.set(real, key, value),
      },
    )
    views.set(real, view)
    reals.set(view, real)
    return view
  }

  function overlay(real: object, members: Members): object {
    const memberAt = (key: string): unknown => (Object.hasOwn(members, key) ? members[key] : Reflect.get(real, key))
    const read = (key: string) => {
      const member = memberAt(key)
      if (typeof member !== 'function') return outward(member)
      return (...args: unknown[]) => outward(member.apply(real, args.map(inward)))
    }
    return viewOf(real, read, (key) => memberAt(key) !== undefined)
  }

  /** From DSH to Squad. */
  function outward(value: unknown): unknown {
    if (!isObject(value)) return value
    if (views.has(value)) return views.get(value)
    if (Reflect.get(value, Symbol.for('cordis.is'))) return contextView(value as unknown as Context)
    if (value instanceof Promise) return value.then(outward)
    if (Array.isArray(value)) return value[0]?.followup ? value.map(outward) : value
    if (value.followup)
      return overlay(
        value,
        merged((era) => era.agent?.(value as unknown as Agent)),
      )
    if (value.requestHeader)
      return overlay(
        value,
        merged((era) => era.session?.(value as unknown as Session)),
      )
    return value.agent ? overlay(value, {}) : value
  }

  /** From Squad to DSH. */
  function inward(value: unknown): unknown {
    if (typeof value === 'function') return (...args: unknown[]) => value(...args.map(outward))
    if (isObject(value) && reals.has(value)) return reals.get(value)
    const isForeign = (member: unknown) => typeof member === 'function' || reals.has(member as object)
    if (!isPlain(value) || !Object.values(value).some(isForeign)) return value
    // DSH may compare what it is given twice, such as a tool's definition.
    const copy = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inward(member)]))
    reals.set(value, copy)
    return copy
  }

  function contextView(ctx: Context): object {
    const changes = eras.map((era) => era.services?.(ctx) ?? {})
    const isGone = (name: string) => changes.some((services) => services[name] === null)
    const service = (name: string) => {
      const real: unknown = ctx.get(name)
      const members: Members = Object.assign({}, ...changes.map((services) => services[name]))
      if (isGone(name)) return undefined
      return isObject(real) || Object.keys(members).length > 0 ? overlay(real ?? {}, members) : real
    }
    const own: Members = {
      get: service,
      effect: (work: () => () => void) => ctx.effect(work),
      inject: (names: string[], then: Callback) => names.some(isGone) || ctx.inject(names, inward(then) as () => void),
      on(event: string, listener: Callback, options?: object) {
        const between = eras.findLast((era) => era.listeners?.[event])?.listeners?.[event]
        const heard = inward(listener) as Callback
        return (ctx.on as Callback)(event, between ? (...args: never[]) => between(heard, ...args) : heard, options)
      },
    }
    return viewOf(ctx, (key) => (key === 'then' ? undefined : (own[key] ?? service(key))))
  }

  for (const era of eras) era.install?.(root)
  return outward(root) as Context
}

/** An era that lacks one service, such as `jobs`, or one member, such as `jobs.kill` or `agent.steer`. */
export function without(name: string): Era {
  const [owner = '', member] = name.split('.')
  const gone = member === undefined ? null : { [member]: undefined }
  return owner === 'agent' ? { agent: () => gone ?? {} } : { services: () => ({ [owner]: gone }) }
}
