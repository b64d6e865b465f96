import { Menu as Base } from '@base-ui/react/menu'
import { Check, ChevronRight, type LucideIcon } from 'lucide-react'
import { useLayoutEffect, useRef, type ReactNode } from 'react'
import type { MenuProps } from './Menu.tsx'
import css from './popup.module.css'

function Popup({ align, children }: { align?: 'start' | 'end'; children: ReactNode }) {
  return (
    <Base.Portal>
      <Base.Positioner data-squad className={css.positioner} align={align} sideOffset={4}>
        <Base.Popup className={css.popup}>{children}</Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  )
}

export function LiveMenu({ trigger, align = 'end', firstUse, children }: MenuProps & { firstUse: Event }) {
  const button = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => {
    button.current?.focus({ preventScroll: true })
    // The trigger gets its handlers in a second render.
    setTimeout(() => button.current?.dispatchEvent(firstUse))
  }, [firstUse])
  return (
    <Base.Root modal={false}>
      <Base.Trigger ref={button} render={trigger} />
      <Popup align={align}>{children}</Popup>
    </Base.Root>
  )
}

interface MenuItemProps {
  icon?: LucideIcon
  /** A second line, such as why the item is disabled. */
  hint?: string | null
  current?: boolean
  disabled?: boolean
  onSelect: () => void
  children: ReactNode
}

export function MenuItem({ icon: Icon, hint, current, disabled, onSelect, children }: MenuItemProps) {
  return (
    <Base.Item className={css.item} disabled={disabled} aria-current={current} onClick={onSelect}>
      {Icon && <Icon size={15} strokeWidth={1.8} />}
      <span className={css.label}>
        <span>{children}</span>
        {hint && <small>{hint}</small>}
      </span>
      {current && <Check size={15} />}
    </Base.Item>
  )
}

export function Submenu({ icon: Icon, label, children }: { icon: LucideIcon; label: string; children: ReactNode }) {
  return (
    <Base.SubmenuRoot>
      <Base.SubmenuTrigger className={css.item}>
        <Icon size={15} strokeWidth={1.8} />
        <span className={css.label}>{label}</span>
        <ChevronRight size={14} />
      </Base.SubmenuTrigger>
      <Popup align="start">{children}</Popup>
    </Base.SubmenuRoot>
  )
}

export function MenuSeparator() {
  return <Base.Separator className={css.separator} />
}
