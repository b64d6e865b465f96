import type { CSSProperties, ReactNode } from 'react'
import css from './marks.module.css'

export type Tone = 'neutral' | 'blue' | 'green' | 'amber' | 'red'

export function Chip({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={css.chip} data-tone={tone}>
      {children}
    </span>
  )
}

export function Dot({ tone }: { tone: Tone }) {
  return <span className={css.dot} data-tone={tone} />
}

/** A worker's initial, in a colour that follows from its name. */
export function Avatar({ name, size = 26 }: { name: string; size?: number }) {
  const letters = Array.from(name)
  const hue = letters.reduce((sum, letter) => (sum * 47 + (letter.codePointAt(0) ?? 0) * 67) % 360, 0)
  const style = { '--hue': hue, '--size': `${size}px` } as CSSProperties
  return <span aria-hidden className={css.avatar} style={style} data-initial={letters[0]?.toUpperCase()} />
}

/** A labelled bar, for progress or for use of a budget. */
export function Meter({ label, value, max, tone }: { label: string; value: number; max: number; tone: Tone }) {
  return (
    <label className={css.meter} data-tone={tone}>
      {label}
      <progress value={value} max={max} />
    </label>
  )
}

/** Text shown exactly as it is, such as a command or an error. It wraps, so that no part of it is out of sight. */
export function Verbatim({ children }: { children: string }) {
  return <pre className={css.verbatim}>{children}</pre>
}

/** Read out by screen readers as it changes, and never drawn. A polite one waits for its turn. */
export function Announcement({ polite, children }: { polite?: boolean; children: ReactNode }) {
  return (
    <output aria-live={polite ? 'polite' : 'assertive'} className={css.announcement}>
      {children}
    </output>
  )
}

/** Longer text from a model, in a box that scrolls. */
export function Excerpt({ children }: { children: ReactNode }) {
  return (
    <div tabIndex={0} className={css.excerpt}>
      {children}
    </div>
  )
}
