import { useLayoutEffect, useRef, useState } from 'react'

const NEAR_END_PX = 32

/** By session: how far down the person had scrolled. A chat that they follow at its end has no entry. */
const positions = new Map<string, number>()

/** Keeps a transcript at its end as it grows, unless the person has scrolled away. `first` names its first entry. */
export function useScrollMemory(session: string, first: number | undefined) {
  const scroller = useRef<HTMLDivElement>(null)
  const last = useRef({ first, height: 0, top: 0 })
  const [following, setFollowing] = useState(!positions.has(session))

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element?.firstElementChild) return undefined
    element.scrollTop = positions.get(session) ?? element.scrollHeight
    const observer = new ResizeObserver(() => {
      if (!positions.has(session)) element.scrollTop = element.scrollHeight
    })
    observer.observe(element)
    observer.observe(element.firstElementChild)
    return () => observer.disconnect()
  }, [session])

  // Earlier entries arrive above what is being read, which has to stay put.
  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return
    const top = positions.get(session)
    if (top !== undefined && first !== last.current.first)
      element.scrollTop = top + element.scrollHeight - last.current.height
    last.current = { ...last.current, first, height: element.scrollHeight }
  })

  function onScroll(): void {
    if (!scroller.current) return
    const { scrollTop: top, scrollHeight: height, clientHeight } = scroller.current
    // Text may have arrived since the last scroll to the end, so only a move upwards leaves it.
    if (height - top - clientHeight < NEAR_END_PX) positions.delete(session)
    else if (top < last.current.top || positions.has(session)) positions.set(session, top)
    last.current = { first, height, top }
    setFollowing(!positions.has(session))
  }

  function follow(): void {
    positions.delete(session)
    setFollowing(true)
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
  }

  return { scroller, onScroll, following, follow }
}
