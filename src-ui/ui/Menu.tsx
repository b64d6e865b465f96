import { cloneElement, useState, type KeyboardEvent, type MouseEvent, type ReactElement, type ReactNode } from 'react'
import { deferred, useRest } from './deferred.tsx'

export const MenuItem = deferred('MenuItem')
export const MenuSeparator = deferred('MenuSeparator')
export const Submenu = deferred('Submenu')

export interface MenuProps {
  trigger: ReactElement
  align?: 'start' | 'end'
  /** Rendered only while the menu is open. */
  children: ReactNode
}

/** A live menu costs more to draw than the card it is on, so it is a plain button until its first use. */
export function Menu(props: MenuProps) {
  const [firstUse, setFirstUse] = useState<Event>()
  if (firstUse) return <UsedMenu {...props} firstUse={firstUse} />
  return cloneElement(props.trigger, {
    'aria-haspopup': 'menu',
    'aria-expanded': false,
    onClick: ({ nativeEvent }: MouseEvent) => setFirstUse(new PointerEvent('click', nativeEvent)),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
      event.preventDefault()
      setFirstUse(new KeyboardEvent('keydown', event.nativeEvent))
    },
  })
}

function UsedMenu(props: MenuProps & { firstUse: Event }) {
  const LiveMenu = useRest()?.LiveMenu
  return LiveMenu ? <LiveMenu {...props} /> : props.trigger
}
