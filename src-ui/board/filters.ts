import { create } from 'zustand'
import type { Priority } from '../../src-host/contract/task.ts'
import { useSquadName } from '../api/queries.ts'

export interface Filters {
  priority?: Priority
  label?: string
  /** A worker's name, or `-` for unassigned cards. */
  assignee?: string
  archived?: 'true'
}

const NONE: Filters = {}
const useFiltersBySquad = create<{ filters: Map<string, Filters> }>(() => ({ filters: new Map() }))

export function useFilters(): [Filters, (filters: Filters) => void] {
  const squad = useSquadName()
  return [
    useFiltersBySquad(({ filters }) => filters.get(squad) ?? NONE),
    (next) => useFiltersBySquad.setState(({ filters }) => ({ filters: new Map(filters).set(squad, next) })),
  ]
}

/** The words and filters as the board route's parameters. Empty when nothing narrows the board. */
export function toSearch(q: string, filters: Filters): string {
  return String(new URLSearchParams(Object.entries({ q, ...filters }).filter(([, value]) => value)))
}
