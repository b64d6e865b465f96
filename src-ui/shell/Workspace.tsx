import { Tabs } from '@base-ui/react/tabs'
import { usePrefetchQuery } from '@tanstack/react-query'
import { ChevronDown, PanelRightClose } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { rosterQuery, useSquad } from '../api/queries.ts'
import { INBOX_VIEW } from '../inbox/index.ts'
import { Inbox, OpenAsks } from '../inbox/Inbox.tsx'
import { TaskDrawer } from '../task/TaskDrawer.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { IconButton } from '../ui/Button.tsx'
import { DrawerAreaProvider } from '../ui/dialogs.tsx'
import { useWidth } from '../ui/hooks.ts'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { Failure, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Contributions, useFeatures } from './Contributions.tsx'
import type { View } from './feature.ts'
import { Header } from './Header.tsx'
import { text } from './locales.ts'
import { showView, useLayout, useNavigation } from './navigation.ts'
import css from './shell.module.css'

const FEWEST_TABS = 4
/** Room for a tab and its badge on average, and for More with the button that opens Ask me. */
const TAB_PX = 74
const RESERVED_PX = 150

const failure = (error: Error, retry: () => void) => <Failure error={error} onRetry={retry} />
const setInboxOpen = (inboxOpen: boolean) => useNavigation.setState({ inboxOpen })

/** One squad: its header, tabs and view, and Ask me beside them where there is room. */
export function Workspace({ notices }: { notices: ReactNode }) {
  const t = useText(text)
  const { name, paused } = useSquad()
  // Most views wait for the roster, which can be on its way while the header is drawn.
  usePrefetchQuery(rosterQuery(name))
  const { wide } = useLayout()
  const { view: chosen, inboxOpen, task } = useNavigation()
  const [drawerArea, setDrawerArea] = useState<HTMLElement | null>(null)
  const width = useWidth(drawerArea)
  const views = useFeatures()
    .flatMap((feature) => feature.views ?? [])
    .filter((view) => !wide || view !== INBOX_VIEW)
    .toSorted((a, b) => a.order - b.order)
  const current = views.find((view) => view.id === chosen) ?? views[0]
  if (!current) return null
  return (
    <>
      <Tabs.Root className={css.main} value={current.id} onValueChange={showView}>
        <Header />
        <div className={css.notices}>
          {notices}
          {paused && <Notice tone="amber">{t.pausedNotice}</Notice>}
          <Contributions to="Banner" props={{}} />
        </div>
        <div className={css.tabs}>
          <ViewTabs views={views} current={current} width={width} />
          {wide && !inboxOpen && (
            <button className={css.tab} data-end onClick={() => setInboxOpen(true)}>
              <ViewLabel view={INBOX_VIEW} />
            </button>
          )}
        </div>
        <div ref={setDrawerArea} className={css.stage}>
          {drawerArea && (
            <DrawerAreaProvider value={drawerArea}>
              <Tabs.Panel key={current.id} value={current.id} className={css.view}>
                <Boundary fallback={failure}>
                  <current.Component />
                </Boundary>
              </Tabs.Panel>
              {task !== null && <TaskDrawer id={task} />}
            </DrawerAreaProvider>
          )}
        </div>
      </Tabs.Root>
      {wide && inboxOpen && <InboxColumn />}
    </>
  )
}

/** As many tabs as fit. The rest go under More, and one chosen there takes the last place. */
function ViewTabs({ views, current, width }: { views: View[]; current: View; width: number }) {
  const t = useText(text)
  const fitting = Math.max(FEWEST_TABS, Math.floor((width - RESERVED_PX) / TAB_PX))
  // More takes the room of a tab, so it is not worth having for one view.
  const room = fitting === views.length - 1 ? views.length : fitting
  const kept = views.indexOf(current) < room ? room : room - 1
  const tabs = views.filter((view, index) => index < kept || view === current)
  const others = views.filter((view) => !tabs.includes(view))
  return (
    <>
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
    </>
  )
}

function ViewLabel({ view: { label, Mark } }: { view: View }) {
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

function InboxColumn() {
  const t = useText(text)
  const label = useText(INBOX_VIEW.label)
  return (
    <section className={css.inbox} aria-label={label}>
      <div className={css.inboxHeading}>
        <h2>
          {label} <OpenAsks />
        </h2>
        <IconButton icon={PanelRightClose} label={t.hideInbox} onClick={() => setInboxOpen(false)} />
      </div>
      <div className={css.view}>
        <Boundary fallback={failure}>
          <Inbox />
        </Boundary>
      </div>
    </section>
  )
}
