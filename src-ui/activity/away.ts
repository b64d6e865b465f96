import { useEffect } from 'react'
import { create } from 'zustand'

/** A shorter absence is not worth a summary. */
const AWAY_MS = 10 * 60_000
const NOTED_EVERY_MS = 5_000

/** When the person left, by squad, until they dismiss the summary. */
const useAbsences = create<{ since: Map<string, number> }>(() => ({ since: new Map() }))

export const useAwaySince = (squad: string): number | undefined => useAbsences(({ since }) => since.get(squad))

export function setAwaySince(squad: string, time: number | undefined): void {
  const since = new Map(useAbsences.getState().since)
  if (time === undefined) since.delete(squad)
  else since.set(squad, time)
  useAbsences.setState({ since })
}

/** The person is present while they use a page that shows the squad, in any tab. An open panel alone proves nothing. */
export function usePresence(squad: string): void {
  useEffect(() => {
    const key = `dsh-squad:seen:${squad}`
    let noted = 0
    function note(): void {
      if (Date.now() - noted < NOTED_EVERY_MS || document.hidden) return
      noted = Date.now()
      const seen = Number(localStorage.getItem(key))
      if (seen > 0 && noted - seen > AWAY_MS) setAwaySince(squad, seen)
      localStorage.setItem(key, String(noted))
    }
    note()
    const left = new AbortController()
    for (const type of ['pointermove', 'pointerdown', 'keydown', 'wheel', 'visibilitychange']) {
      document.addEventListener(type, note, { capture: true, passive: true, signal: left.signal })
    }
    return () => left.abort()
  }, [squad])
}
