import { HeartPulse, Users } from 'lucide-react'
import { useEffect } from 'react'
import { useStore } from 'zustand'
import type { SquadView } from '../../src-host/contract/squad.ts'
import { useStream } from '../api/live.ts'
import { SquadNameProvider, SquadProvider, useHealth, useSquads } from '../api/queries.ts'
import { useCurrentChat } from '../dsh/context.ts'
import { HealthDialog, Problems } from '../health/Health.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Empty, Loaded, Loading, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Announcer } from './Announcer.tsx'
import { Contributions, useFeatures } from './Contributions.tsx'
import { useArrival, type Destination } from './destinations.ts'
import { PanelButtons } from './Header.tsx'
import { text } from './locales.ts'
import { chosenSquad, showDialog, showSquad, squadOfChat, useNavigation } from './navigation.ts'
import { useFirstFrame, useOpening } from './opening.ts'
import css from './shell.module.css'
import { NewSquadDialog } from './squad-dialogs.tsx'
import { Workspace } from './Workspace.tsx'

export function Shell({ destination }: { destination: Destination | undefined }) {
  const t = useText(text)
  const squads = useSquads()
  const squad = useShownSquad(squads.data ?? [])
  const dialog = useNavigation((state) => state.dialog)
  const features = useFeatures()
  // Once the squads are there, the current chat has chosen one, and a link overrules that.
  useArrival(squads.data && destination)
  const opening = useOpening(squad)
  const waiting = !squads.isFetched || opening
  useFirstFrame(!waiting)
  if (waiting)
    return (
      <div className={css.main}>
        <Loading />
      </div>
    )
  const notices = <HostNotices />
  if (squad) {
    return (
      <SquadNameProvider key={squad.name} value={squad.name}>
        <SquadProvider value={squad}>
          <Workspace notices={notices} />
          <Announcer />
          {dialog}
        </SquadProvider>
      </SquadNameProvider>
    )
  }
  const needNoSquad: unknown[] = [
    NewSquadDialog,
    HealthDialog,
    ...features.flatMap((feature) => feature.dialogsWithoutSquad ?? []),
  ]
  return (
    <div className={css.main}>
      <div className={css.header}>
        <h2 className={css.name}>{t.squad}</h2>
        <IconButton icon={HeartPulse} label={t.health} onClick={() => showDialog(<HealthDialog />)} />
        <PanelButtons />
      </div>
      <div className={css.notices}>{(squads.data || !squads.error) && notices}</div>
      <Loaded query={squads}>
        {() => (
          <Empty icon={Users} title={t.noSquad} hint={t.noSquadHint}>
            <Button variant="primary" onClick={() => showDialog(<NewSquadDialog />)}>
              {t.newSquad}
            </Button>
            <Contributions to="NoSquadButtons" props={{}} />
          </Empty>
        )}
      </Loaded>
      {needNoSquad.includes(dialog?.type) && dialog}
    </div>
  )
}

/** The squad last chosen. Going to an orchestrator's chat chooses its squad. */
function useShownSquad(squads: SquadView[]): SquadView | undefined {
  const chat = useCurrentChat()
  const chosen = useNavigation((state) => state.squad)
  const ofChat = squadOfChat(squads, chat)?.name
  useEffect(() => {
    if (ofChat && !useNavigation.getState().dialog) showSquad(ofChat)
  }, [ofChat])
  return chosenSquad(squads, chosen)
}

function HostNotices() {
  const t = useText(text)
  const down = useStore(useStream().state, (state) => state.down)
  const health = useHealth().data
  return (
    <>
      {down && <Notice tone="amber">{t.connectionLost}</Notice>}
      {health && <Problems health={health} />}
      {health?.banner && <Notice tone="blue">{health.banner}</Notice>}
    </>
  )
}
