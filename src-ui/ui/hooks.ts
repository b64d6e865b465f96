import { startTransition, useCallback, useEffect, useState, useSyncExternalStore, type SetStateAction } from 'react'
import { create } from 'zustand'
import type { ExtraFields } from '../shell/feature.ts'

const useDrafts = create<Record<string, string>>(() => ({}))

/** Text being typed. It outlives its field, so switching tabs or closing the panel loses nothing. */
export function useDraft(key: string): [string, (draft: SetStateAction<string>) => void] {
  return [
    useDrafts((drafts) => drafts[key] ?? ''),
    (draft) =>
      useDrafts.setState((drafts) => ({ [key]: typeof draft === 'string' ? draft : draft(drafts[key] ?? '') })),
  ]
}

/**
 * A form's values; `bind`, which gives a control its `value` and `onChange`; and `changed`, which gives a value only
 * if it was edited, so that saving does not undo what someone else changed meanwhile.
 */
export function useForm<Values extends object>(initial: Values) {
  const [opening] = useState(initial)
  const [values, setValues] = useState(initial)
  const bind = <Name extends keyof Values>(name: Name) => ({
    value: values[name],
    onChange: (value: Values[Name]) => setValues((current) => ({ ...current, [name]: value })),
  })
  const changed = <Name extends keyof Values>(name: Name) => (values[name] === opening[name] ? undefined : values[name])
  return [values, bind, changed] as const
}

export function useDebounced<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs)
    return () => clearTimeout(timer)
  }, [value, delayMs])
  return settled
}

/** `likely` is the answer until the browser has given one, a frame or two later. */
export function useOnScreen(element: Element | null, likely: boolean): boolean {
  const [onScreen, setOnScreen] = useState(likely)
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setOnScreen(entries.at(-1)?.isIntersecting ?? false))
    if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [element])
  return onScreen
}

/** Zero until the element is there. */
export function useWidth(element: HTMLElement | null): number {
  const subscribe = useCallback(
    (onResize: () => void) => {
      const observer = new ResizeObserver(onResize)
      if (element) observer.observe(element)
      return () => observer.disconnect()
    },
    [element],
  )
  return useSyncExternalStore(subscribe, () => element?.offsetWidth ?? 0)
}

/** The values that features add to a form. */
export function useExtraFields(): ExtraFields {
  const [values, setValues] = useState({})
  return { values, onChange: (changes) => setValues((current) => ({ ...current, ...changes })) }
}

const SCREENFUL = 16

/** Holds back all but the first screenful of a list until that has been drawn. */
export function useScreenfulFirst<Item>(items: readonly Item[]): readonly Item[] {
  const [isWhole, setWhole] = useState(items.length <= SCREENFUL)
  useEffect(() => startTransition(() => setWhole(true)), [])
  return isWhole ? items : items.slice(0, SCREENFUL)
}
