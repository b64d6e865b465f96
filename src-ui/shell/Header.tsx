import {
  ChevronDown,
  HeartPulse,
  Maximize2,
  MessageSquare,
  Minimize2,
  Pause,
  Play,
  Plus,
  Settings2,
  X,
} from 'lucide-react'
import { useSquad, useSquads } from '../api/queries.ts'
import { HealthDialog } from '../health/Health.tsx'
import { Badge } from '../ui/Badge.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { countOf } from '../ui/format.ts'
import { Meter } from '../ui/marks.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { Contributions } from './Contributions.tsx'
import { text } from './locales.ts'
import { showDialog, showSquad, useLayout, useOpenChat } from './navigation.ts'
import css from './shell.module.css'
import { NewSquadDialog, SquadSettingsDialog } from './squad-dialogs.tsx'

export function Header() {
  const t = useText(text)
  const { objective, counts } = useSquad()
  const total = countOf(counts) - counts.cancelled
  return (
    <div className={css.header}>
      <div className={css.identity}>
        <h2 className={css.name}>
          <SquadSwitcher />
        </h2>
        {objective && (
          <p className={css.objective} title={objective}>
            {objective}
          </p>
        )}
      </div>
      <div className={css.widgets}>
        {total > 0 && <Meter tone="green" label={t.progress(counts.done, total)} value={counts.done} max={total} />}
        <Contributions to="HeaderWidget" props={{}} />
      </div>
      <PauseButton />
      <PanelButtons />
    </div>
  )
}

function SquadSwitcher() {
  const t = useText(text)
  const squad = useSquad()
  const squads = useSquads().data ?? []
  const openChat = useOpenChat()
  const chat = squad.orchestrator_session_id
  const asksElsewhere = squads.reduce((sum, other) => sum + (other.name === squad.name ? 0 : other.open_asks), 0)
  const trigger = (
    <button className={css.switcher} title={asksElsewhere ? t.asksElsewhere(asksElsewhere) : t.switchSquad}>
      <span>{squad.name}</span>
      <ChevronDown size={16} />
      <Badge count={asksElsewhere} />
    </button>
  )
  return (
    <Menu align="start" trigger={trigger}>
      {squads.map(({ name, open_asks }) => (
        <MenuItem key={name} current={name === squad.name} onSelect={() => showSquad(name)}>
          {name} <Badge count={open_asks} />
        </MenuItem>
      ))}
      <MenuSeparator />
      {chat && (
        <MenuItem icon={MessageSquare} onSelect={() => openChat(chat)}>
          {t.openOrchestrator}
        </MenuItem>
      )}
      <MenuItem icon={Settings2} onSelect={() => showDialog(<SquadSettingsDialog />)}>
        {t.settings}
      </MenuItem>
      <Contributions to="SquadMenuItems" props={{}} />
      <MenuItem icon={HeartPulse} onSelect={() => showDialog(<HealthDialog />)}>
        {t.health}
      </MenuItem>
      <MenuItem icon={Plus} onSelect={() => showDialog(<NewSquadDialog />)}>
        {t.newSquad}
      </MenuItem>
    </Menu>
  )
}

function PauseButton() {
  const t = useText(text)
  const { paused } = useSquad()
  const stop = useAction('stop')
  const resume = useAction('resume')
  return (
    <Button
      variant={paused ? 'primary' : 'outline'}
      icon={paused ? Play : Pause}
      title={paused ? undefined : t.pauseHint}
      onClick={() => (paused ? resume.mutate({}) : stop.mutate({ scope: 'squad' }))}
    >
      {paused ? t.resume : t.pause}
    </Button>
  )
}

export function PanelButtons() {
  const t = useText(text)
  const { size, resize } = useLayout()
  const docked = size === 'dock'
  return (
    <div className={css.panelButtons}>
      <IconButton
        icon={docked ? Maximize2 : Minimize2}
        label={docked ? t.expand : t.dock}
        onClick={() => resize(docked ? 'workbench' : 'dock')}
      />
      <IconButton icon={X} label={t.close} onClick={() => resize(null)} />
    </div>
  )
}
