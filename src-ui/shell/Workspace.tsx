import { Tabs } from '@base-ui/react/tabs'
import { usePrefetchQuery } from '@tanstack/react-query'
import { PanelRightClose } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { rosterQuery, useSquad } from '../api/queries.ts'
import { INBOX_VIEW } from '../inbox/index.ts'
import { Inbox, OpenAsks } from '../inbox/Inbox.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { IconButton } from '../ui/Button.tsx'
import { deferred } from '../ui/deferred.tsx'
import { DrawerAreaProvider } from '../ui/dialogs.tsx'
import { Failure, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Contributions, useFeatures } from './Contributions.tsx'
import type { View } from './feature.ts'
import { Header } from './Header.tsx'
import { text } from './locales.ts'
import { showView, useLayout, useNavigation } from './navigation.ts'
import css from './shell.module.css'
import { ViewLabel, ViewTabs } from './ViewTabs.tsx'
import { viewsOf } from './views.ts'

const TaskDrawer = deferred('TaskDrawer')

const failure = (error: Error, retry: () => void) => <Failure error={error} onRetry={retry} />
const setInboxOpen = (inboxOpen: boolean) => useNavigation.setState({ inboxOpen })

/** One squad: its header, tabs and view, and Ask me beside them where there is room. */
export function Workspace({ notices }: { notices: ReactNode }) {
  const t = useText(text)
  const { name, paused } = useSquad()
  // Most views wait for the roster, which can be on its way while the header is drawn.
  usePrefetchQuery(rosterQuery(name))
  const { wide } = useLayout()
  const chosen = useNavigation((state) => state.view)
  const inboxOpen = useNavigation((state) => state.inboxOpen)
  const views = viewsOf(useFeatures()).filter((view) => !wide || view !== INBOX_VIEW)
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
        <ViewTabs views={views} current={current}>
          {wide && !inboxOpen && (
            <button className={css.tab} data-end onClick={() => setInboxOpen(true)}>
              <ViewLabel view={INBOX_VIEW} />
            </button>
          )}
        </ViewTabs>
        <Stage view={current} />
      </Tabs.Root>
      {wide && inboxOpen && <InboxColumn />}
    </>
  )
}

/** The view, and the drawer that slides over it. */
function Stage({ view }: { view: View }) {
  const task = useNavigation((state) => state.task)
  const [drawerArea, setDrawerArea] = useState<HTMLElement | null>(null)
  return (
    <div ref={setDrawerArea} className={css.stage}>
      {drawerArea && (
        <DrawerAreaProvider value={drawerArea}>
          <Tabs.Panel key={view.id} value={view.id} className={css.view}>
            <Boundary fallback={failure}>
              <view.Component />
            </Boundary>
          </Tabs.Panel>
          {task !== null && <TaskDrawer id={task} />}
        </DrawerAreaProvider>
      )}
    </div>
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
