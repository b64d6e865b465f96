import { MessagesSquare, NotebookPen, Plus, SearchX } from 'lucide-react'
import { SHARED, type MessageView, type NoteView } from '../../src-host/contract/memory.ts'
import { showDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Input, Segmented, Select } from '../ui/fields.tsx'
import { useDebounced } from '../ui/hooks.ts'
import { Empty } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { MessageEntry, NoteEntry } from './entries.tsx'
import { text } from './locales.ts'
import css from './memory.module.css'
import { NoteDialog, useOwnerChoices } from './note-dialogs.tsx'
import { PagedList } from './PagedList.tsx'
import { EVERYONE, useMemoryView, type MemoryView } from './state.ts'

const TYPING_PAUSE_MS = 150

export function Memory() {
  const t = useText(text)
  const view = useMemoryView()
  const owners = [{ value: EVERYONE, label: t.everyone }, ...useOwnerChoices()]
  // The chosen worker may have been closed, or belong to another squad.
  const owner = owners.some(({ value }) => value === view.owner) ? view.owner : EVERYONE
  const q = useDebounced(view.search.trim(), TYPING_PAUSE_MS)
  const addNote = (
    <Button
      variant="primary"
      icon={Plus}
      className={css.add}
      onClick={() => showDialog(<NoteDialog owner={owner || SHARED} />)}
    >
      {t.newNote}
    </Button>
  )
  return (
    <>
      <div className={css.toolbar}>
        <Segmented<MemoryView['list']>
          label={t.show}
          value={view.list}
          choices={[
            { value: 'notes', label: t.notes },
            { value: 'messages', label: t.messages },
          ]}
          onChange={(list) => useMemoryView.setState({ list })}
        />
        {view.list === 'notes' && (
          <>
            <div className={css.filters}>
              <Input
                type="search"
                aria-label={t.search}
                placeholder={t.search}
                maxLength={500}
                value={view.search}
                onChange={(search) => useMemoryView.setState({ search })}
              />
              <Select
                label={t.whose}
                value={owner}
                choices={owners}
                onChange={(chosen) => useMemoryView.setState({ owner: chosen })}
              />
            </div>
            {addNote}
          </>
        )}
      </div>
      {view.list === 'notes' ? (
        <PagedList<NoteView> key="notes" path="notes" params={{ worker: owner, q }} Entry={NoteEntry}>
          {q ? (
            <Empty icon={SearchX} title={t.noMatch} hint={t.noMatchHint} />
          ) : (
            <Empty icon={NotebookPen} title={t.noNotes} hint={t.noNotesHint}>
              {addNote}
            </Empty>
          )}
        </PagedList>
      ) : (
        <PagedList<MessageView> key="messages" path="messages" params={{}} Entry={MessageEntry}>
          <Empty icon={MessagesSquare} title={t.noMessages} hint={t.noMessagesHint} />
        </PagedList>
      )}
    </>
  )
}
