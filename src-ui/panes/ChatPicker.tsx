import { useState } from 'react'
import type { ChatListing } from '../dsh/chats.ts'
import { useChatList } from '../dsh/context.ts'
import { closeDialog } from '../shell/navigation.ts'
import { FormDialog } from '../ui/dialogs.tsx'
import { Input } from '../ui/fields.tsx'
import { folderName, useElapsed } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './panes.module.css'

const MOST_LISTED = 50

/** Finds any chat of DSH's sidebar, by its title or folder. */
export function ChatPicker({ onPick }: { onPick: (session: string) => void }) {
  const t = useText(text)
  const [search, setSearch] = useState('')
  const sought = search.trim().toLowerCase()
  const found = useChatList()
    .filter(
      ({ inSidebar, title, folder = '' }) =>
        inSidebar && `${title} ${folderName(folder)}`.toLowerCase().includes(sought),
    )
    .toSorted((a, b) => b.updatedAt - a.updatedAt)
  function pick(session: string): void {
    closeDialog()
    onPick(session)
  }
  return (
    <FormDialog title={t.choose} onClose={closeDialog}>
      <Input
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        value={search}
        onChange={setSearch}
        onKeyDown={({ key }) => key === 'Enter' && found[0] && pick(found[0].id)}
      />
      <div className={css.found}>
        {found.slice(0, MOST_LISTED).map((chat) => (
          <FoundChat key={chat.id} chat={chat} onClick={() => pick(chat.id)} />
        ))}
        {found.length === 0 && <p>{t.noneFound}</p>}
        {found.length > MOST_LISTED && <p>{t.moreFound(found.length - MOST_LISTED)}</p>}
      </div>
    </FormDialog>
  )
}

function FoundChat({ chat, onClick }: { chat: ChatListing; onClick: () => void }) {
  return (
    <button type="button" onClick={onClick}>
      <span>{chat.title}</span>{' '}
      <small>
        {folderName(chat.folder ?? '')} · {useElapsed(chat.updatedAt)}
      </small>
    </button>
  )
}
