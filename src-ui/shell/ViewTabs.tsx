import { Tabs } from '@base-ui/react/tabs'
import { ChevronDown } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Boundary } from '../ui/Boundary.tsx'
import { useWidth } from '../ui/hooks.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import type { View } from './feature.ts'
import { text } from './locales.ts'
import { showView } from './navigation.ts'
import css from './shell.module.css'

const FEWEST_TABS = 4
/** Room for a tab and its badge on average, and for More with the button that opens Ask me. */
const TAB_PX = 74
const RESERVED_PX = 150

/** As many tabs as fit. The rest go under More, and one chosen there takes the last place. */
export function ViewTabs({ views, current, children }: { views: View[]; current: View; children: ReactNode }) {
  const t = useText(text)
  const [row, setRow] = useState<HTMLElement | null>(null)
  const width = useWidth(row)
  const fitting = Math.max(FEWEST_TABS, Math.floor((width - RESERVED_PX) / TAB_PX))
  // More takes the room of a tab, so it is not worth having for one view.
  const room = fitting === views.length - 1 ? views.length : fitting
  const kept = views.indexOf(current) < room ? room : room - 1
  const tabs = views.filter((view, index) => index < kept || view === current)
  const others = views.filter((view) => !tabs.includes(view))
  return (
    <div ref={setRow} className={css.tabs}>
      <Tabs.List className={css.tabList} aria-label={t.views}>
        {tabs.map((view) => (
          <Tabs.Tab key={view.id} value={view.id} className={css.tab}>
            <ViewLabel view={view} />
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {others.length > 0 && (
        <Menu
          align="start"
          trigger={
            <button className={css.tab}>
              {t.more}
              <ChevronDown size={14} />
            </button>
          }
        >
          {others.map((view) => (
            <MenuItem key={view.id} onSelect={() => showView(view.id)}>
              <ViewLabel view={view} />
            </MenuItem>
          ))}
        </Menu>
      )}
      {children}
    </div>
  )
}

export function ViewLabel({ view: { label, Mark } }: { view: View }) {
  return (
    <>
      {useText(label)}{' '}
      {Mark && (
        <Boundary>
          <Mark />
        </Boundary>
      )}
    </>
  )
}
