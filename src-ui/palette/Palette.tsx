import { Dialog } from '@base-ui/react/dialog'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { BoardPage } from '../../src-host/contract/task.ts'
import { routeQuery, useSquadName } from '../api/queries.ts'
import { closeDialog, showTask } from '../shell/navigation.ts'
import { StatusChip } from '../task/status.tsx'
import { Input } from '../ui/fields.tsx'
import { useErrorMessage } from '../ui/format.ts'
import { useDebounced } from '../ui/hooks.ts'
import { useText } from '../ui/text.ts'
import { useEntries, type Entry } from './actions.tsx'
import { Keys } from './Keys.tsx'
import { text } from './locales.ts'
import css from './palette.module.css'

const TASKS_SHOWN = 8
const SEARCH_DELAY_MS = 100

export function Sheet({
  label,
  onClose = closeDialog,
  children,
}: {
  label: string
  onClose?: () => void
  children: ReactNode
}) {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop forceRender className={css.backdrop} />
        <Dialog.Popup data-squad aria-label={label} finalFocus={onClose === closeDialog} className={css.sheet}>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

export function Palette() {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const list = useId()
  const [typed, setTyped] = useState('')
  const [steps, setSteps] = useState(0)
  const q = useDebounced(typed.trim(), SEARCH_DELAY_MS)
  const search = useQuery({
    ...routeQuery<BoardPage>('board', useSquadName(), { q, limit: TASKS_SHOWN }),
    enabled: q !== '',
    placeholderData: keepPreviousData,
  })
  const isBehind = q !== typed.trim() || (q !== '' && (search.isPlaceholderData || search.isPending))

  const words = typed.toLowerCase().split(/\s+/)
  const actions = useEntries().filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
  const tasks = (q && search.data?.items) || []
  const entries: (Entry & { end?: ReactNode })[] = [
    ...actions,
    ...tasks.map(({ id, title, status }) => ({
      label: `#${id} ${title}`,
      end: <StatusChip status={status} />,
      run: () => showTask(id),
    })),
  ]
  const active = ((steps % entries.length) + entries.length) % entries.length
  const activeId = entries.length > 0 ? `${list}-${active}` : undefined
  useEffect(() => void document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }), [activeId])

  // The field takes the focus at once, so that no key is lost. It is handed back before a command can move it on.
  const [opener] = useState(document.activeElement)
  function close(): void {
    closeDialog()
    const isInPanel = opener instanceof HTMLElement && opener.closest('[data-squad-size]')
    ;(isInPanel ? opener : document.querySelector<HTMLElement>('[data-squad-size]'))?.focus({ preventScroll: true })
  }
  function choose(entry: Entry | undefined): void {
    if (!entry) return
    close()
    entry.run()
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') setSteps(steps + (event.key === 'ArrowDown' ? 1 : -1))
    else if (event.key !== 'Enter') return
    // A task that is listed for what was typed a moment ago is not the one meant.
    else if (active < actions.length || !isBehind) choose(entries[active])
    event.preventDefault()
  }
  return (
    <Sheet label={t.palette} onClose={close}>
      <Input
        autoFocus
        role="combobox"
        aria-label={t.prompt}
        aria-expanded={entries.length > 0}
        aria-controls={list}
        aria-activedescendant={activeId}
        className={css.prompt}
        placeholder={t.prompt}
        maxLength={LIMITS.titleCharacters}
        value={typed}
        onChange={(value) => (setTyped(value), setSteps(0))}
        onKeyDown={onKeyDown}
      />
      <div
        id={list}
        role="listbox"
        aria-label={t.palette}
        aria-busy={isBehind}
        className={css.list}
        hidden={entries.length === 0}
      >
        {entries.map((entry, index) => (
          <div
            key={entry.label}
            id={`${list}-${index}`}
            role="option"
            aria-selected={index === active}
            className={css.row}
            onPointerMove={() => setSteps(index)}
            onClick={() => choose(entry)}
          >
            <span>{entry.label}</span>
            {entry.keys ? <Keys keys={entry.keys} /> : entry.end}
          </div>
        ))}
      </div>
      {entries.length === 0 && (
        <output className={css.nothing}>
          {search.error ? errorMessage(search.error) : isBehind ? t.searching : t.nothing}
        </output>
      )}
    </Sheet>
  )
}
