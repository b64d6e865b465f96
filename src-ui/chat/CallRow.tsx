import { ChevronRight, type LucideIcon } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useText } from '../ui/text.ts'
import css from './chat.module.css'
import { text } from './locales.ts'

interface CallRowProps {
  icon: LucideIcon
  title: string
  gist: string
  state?: 'running' | 'failed'
  /** Shown verbatim once the row is opened. */
  details: (string | undefined)[]
  links?: ReactNode
}

/** One line for something that happened in a chat, which opens to show all of it. */
export function CallRow({ icon: Icon, title, gist, state, details, links }: CallRowProps) {
  const t = useText(text)
  const [open, setOpen] = useState(false)
  return (
    <div data-squad role="group" aria-label={title} className={css.call}>
      <div className={css.line}>
        <button className={css.toggle} aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon size={14} />
          <ChevronRight size={14} />
          {title}
        </button>
        {state && <span className={css[state]}>{t[state]}</span>}
        {links}
        {gist && <span className={css.gist}>{gist.slice(0, 300)}</span>}
      </div>
      {open &&
        details.filter(Boolean).map((detail, index) => (
          <pre key={index} tabIndex={0} className={css.detail}>
            {detail}
          </pre>
        ))}
    </div>
  )
}
