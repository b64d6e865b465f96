import { useNavigation } from './navigation.ts'

/** Whether a key pressed there is the panel's, with no dialog open. `covers` says that the panel fills the page. */
export function isPanelKey(target: Element, covers: boolean): boolean {
  if (useNavigation.getState().dialog) return false
  return target.closest('[data-squad-size]') !== null || (covers && target === document.body)
}
