import { create } from 'zustand'
import { showView } from '../shell/navigation.ts'

export const EVERYONE = ''

export interface MemoryView {
  list: 'notes' | 'messages'
  /** A worker's name, `SHARED` or `EVERYONE`. */
  owner: string
  search: string
}

export const useMemoryView = create<MemoryView>(() => ({ list: 'notes', owner: EVERYONE, search: '' }))

export function showNotesOf(owner: string): void {
  useMemoryView.setState({ list: 'notes', owner, search: '' })
  showView('memory')
}
