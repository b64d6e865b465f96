/** The style sheet of the bundle this code is in, put there by the build. */
declare const __SQUAD_CSS__: string

/** Adds this bundle's styles to the page, and returns the function that removes them. */
export function mountStyles(): () => void {
  const style = document.createElement('style')
  // DSH gives an untagged sheet to the next plugin that loads, and removes it when that plugin reloads.
  style.dataset.plugin = 'dsh-squad'
  style.textContent = __SQUAD_CSS__
  document.head.append(style)
  return () => style.remove()
}
