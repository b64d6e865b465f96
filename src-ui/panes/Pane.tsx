import {
  Bot,
  ChevronDown,
  CornerLeftUp,
  Ellipsis,
  EyeOff,
  MessagesSquare,
  Search,
  SquareArrowOutUpRight,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { useChatList } from '../dsh/context.ts'
import { showDialog, useOpenChat } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Avatar, Chip } from '../ui/marks.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { Empty } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { ChatPicker } from './ChatPicker.tsx'
import { Conversation } from './Conversation.tsx'
import type { Binding } from './layout.ts'
import { text } from './locales.ts'
import css from './panes.module.css'
import type { PaneSubject } from './subjects.ts'

interface PaneProps {
  number: number
  subject: PaneSubject | null
  members: (PaneSubject & { binding: Binding })[]
  /** An earlier pane shows the same session. */
  mirror: boolean
  onBind: (binding: Binding | null) => void
  /** Shows a chat beside this one. */
  onReveal: (binding: Binding) => void
}

export function Pane(props: PaneProps) {
  const { number, subject, mirror } = props
  const t = useText(text)
  const openChat = useOpenChat()
  if (!subject) {
    return (
      <section className={css.pane} data-empty aria-label={t.pane(number, t.empty)}>
        <Empty icon={MessagesSquare} title={t.empty} hint={t.emptyHint}>
          <Chooser {...props} trigger={<Button>{t.choose}</Button>} />
        </Empty>
      </section>
    )
  }
  const { name, caption, session, listing } = subject
  const trigger = (
    <button className={css.title} title={t.choose}>
      <span>{name}</span>
      <ChevronDown size={14} />
    </button>
  )
  return (
    <section className={css.pane} aria-label={t.pane(number, name)}>
      <div className={css.heading}>
        <Avatar name={name} size={22} />
        <h3>
          <Chooser {...props} trigger={trigger} />
        </h3>
        <span className={css.caption} title={caption}>
          {caption}
        </span>
        {listing?.running && !listing.waiting && <Chip tone="blue">{t.working}</Chip>}
        {listing?.waiting && <Chip tone="amber">{t.needsYou}</Chip>}
        {session && <IconButton icon={SquareArrowOutUpRight} label={t.openChat} onClick={() => openChat(session)} />}
        <Menu trigger={<IconButton icon={Ellipsis} label={t.actions(name)} />}>
          <PaneMenuItems {...props} subject={subject} />
        </Menu>
      </div>
      {session ? (
        <Conversation key={session} session={session} name={name} waiting={listing?.waiting} mirror={mirror} />
      ) : (
        <Empty icon={MessagesSquare} title={t.noChat(name)} hint={t.noChatHint} />
      )}
    </section>
  )
}

function Chooser({ subject, members, onBind, trigger }: PaneProps & { trigger: ReactElement }) {
  const t = useText(text)
  const pick = (session: string) => onBind(members.find((member) => member.session === session)?.binding ?? { session })
  return (
    <Menu align="start" trigger={trigger}>
      {members.map(({ binding, name, caption, session }) => (
        <MenuItem
          key={JSON.stringify(binding)}
          hint={caption}
          current={session !== undefined && session === subject?.session}
          onSelect={() => onBind(binding)}
        >
          {name}
        </MenuItem>
      ))}
      {members.length > 0 && <MenuSeparator />}
      <MenuItem icon={Search} onSelect={() => showDialog(<ChatPicker onPick={pick} />)}>
        {t.otherChat}
      </MenuItem>
    </Menu>
  )
}

function PaneMenuItems({ subject: { session, listing }, onBind, onReveal }: PaneProps & { subject: PaneSubject }) {
  const t = useText(text)
  const subagents = useChatList().filter(({ parent }) => parent !== undefined && parent === session)
  const parent = listing?.parent
  return (
    <>
      {parent && (
        <MenuItem icon={CornerLeftUp} onSelect={() => onReveal({ session: parent })}>
          {t.showParent}
        </MenuItem>
      )}
      {subagents.map(({ id, title, running }) => (
        <MenuItem
          key={id}
          icon={Bot}
          hint={running ? t.runningSubagent : t.subagent}
          onSelect={() => onReveal({ session: id })}
        >
          {title}
        </MenuItem>
      ))}
      {(parent || subagents.length > 0) && <MenuSeparator />}
      <MenuItem icon={EyeOff} hint={t.hideHint} onSelect={() => onBind(null)}>
        {t.hide}
      </MenuItem>
    </>
  )
}
