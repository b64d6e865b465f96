import css from './Badge.module.css'

/** A count of things that need the person. Zero shows nothing. */
export function Badge({ count }: { count: number }) {
  return count > 0 ? <span className={css.badge}>{count > 99 ? '99+' : count}</span> : null
}
