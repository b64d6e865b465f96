import { create } from 'zustand'
import type { ReviewDetail } from '../../src-host/contract/review.ts'
import { useRoute, useSquadName } from '../api/queries.ts'
import { showView } from '../shell/navigation.ts'

export const useReview = (id: number) => useRoute<ReviewDetail>(`tasks/${id}/review`)

const useOpened = create<Record<string, number | null>>(() => ({}))

/** The task whose review is on screen; null shows the list. */
export function useOpenedReview(): [number | null, (id: number | null) => void] {
  const squad = useSquadName()
  function open(id: number | null): void {
    useOpened.setState({ [squad]: id })
    showView('review')
  }
  return [useOpened((opened) => (Object.hasOwn(opened, squad) ? opened[squad] : null) ?? null), open]
}

export interface LineComment {
  path: string
  /** In the new file, or for a removed line in the old one. */
  line: number
  removed: boolean
  code: string
  text: string
}

const NONE: LineComment[] = []
const useAllComments = create<Record<string, LineComment[]>>(() => ({}))

/** Comments that have not been sent. They outlive the view, so leaving it loses nothing. */
export function useComments(task: number): [LineComment[], (comments: LineComment[]) => void] {
  const key = `${useSquadName()}:${task}`
  return [useAllComments((all) => all[key] ?? NONE), (comments) => useAllComments.setState({ [key]: comments })]
}

/** The one message that the author gets. The code is the author's own, so it is quoted. */
export function toNote(summary: string, comments: LineComment[]): string {
  const remarks = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, line, removed, code, text }) => {
      return `${path}, ${removed ? 'removed ' : ''}line ${line}:\n> ${code.trim().slice(0, 200)}\n${text}`
    })
  return [summary.trim(), ...remarks].filter(Boolean).join('\n\n')
}
