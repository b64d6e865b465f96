import css from './palette.module.css'

const MODIFIER = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl'

/** A shortcut in tinykeys' spelling, drawn as keys. */
export function Keys({ keys }: { keys: string }) {
  const presses = keys.replace('[Shift]+', '').replace('$mod', MODIFIER).split(/[+ ]/)
  return (
    <span className={css.keys}>
      {presses.map((key) => (
        <kbd key={key}>{key.length === 1 ? key.toUpperCase() : key}</kbd>
      ))}
    </span>
  )
}
