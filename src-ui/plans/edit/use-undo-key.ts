import { useEffect } from 'react'
import { tinykeys } from 'tinykeys'
import { isPanelKey } from '../../shell/keys.ts'
import { useLayout } from '../../shell/navigation.ts'

/** Takes Ctrl/⌘+Z wherever in the panel the focus is, because it would otherwise undo a change on the unseen board. */
export function useUndoKey(undo: (() => void) | undefined): void {
  const covers = useLayout().size === 'workbench'
  useEffect(() => {
    function ignore({ target, repeat }: KeyboardEvent): boolean {
      // A text field keeps its own undo.
      return repeat || !(target instanceof Element) || target.matches(':read-write') || !isPanelKey(target, covers)
    }
    function onUndo(event: KeyboardEvent): void {
      event.preventDefault()
      // The panel's shortcuts listen further up, on the window.
      event.stopPropagation()
      undo?.()
    }
    return tinykeys(document.body, { '$mod+z': onUndo }, { ignore })
  }, [covers, undo])
}
