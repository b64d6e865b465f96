import { Archive, ArchiveRestore, Flag, ListFilter, Tag, UserRound, X } from 'lucide-react'
import { PRIORITIES } from '../../src-host/contract/task.ts'
import { useRoster, useSquad } from '../api/queries.ts'
import { useCompact } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { useLabels } from '../task/marks.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Menu, MenuItem, MenuSeparator, Submenu } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import css from './board.module.css'
import { useArchiveClosed } from './changes.ts'
import { useFilters, type Filters } from './filters.ts'
import { text } from './locales.ts'

export function FilterMenu() {
  const t = useText(text)
  const trigger = useCompact() ? (
    <IconButton icon={ListFilter} label={t.filter} />
  ) : (
    <Button variant="ghost" icon={ListFilter}>
      {t.filter}
    </Button>
  )
  return (
    <Menu align="start" trigger={trigger}>
      <FilterItems />
    </Menu>
  )
}

function FilterItems() {
  const t = useText(text)
  const words = useText(taskText)
  const { counts } = useSquad()
  const workers = useRoster().data ?? []
  const labels = useLabels()
  const archiveClosed = useArchiveClosed()
  const [filters, setFilters] = useFilters()
  function item<Name extends keyof Filters>(name: Name, value: Filters[Name], label: string) {
    const current = filters[name] === value
    return (
      <MenuItem
        key={value}
        icon={name === 'archived' ? ArchiveRestore : undefined}
        current={current}
        onSelect={() => setFilters({ ...filters, [name]: current ? undefined : value })}
      >
        {label}
      </MenuItem>
    )
  }
  return (
    <>
      <Submenu icon={Flag} label={words.priority}>
        {PRIORITIES.map((priority) => item('priority', priority, words.priorities[priority]))}
      </Submenu>
      {labels.length > 0 && (
        <Submenu icon={Tag} label={words.labels}>
          {labels.map((label) => item('label', label, label))}
        </Submenu>
      )}
      <Submenu icon={UserRound} label={words.worker}>
        {item('assignee', '-', t.unassigned)}
        {workers.map(({ name }) => item('assignee', name, name))}
      </Submenu>
      <MenuSeparator />
      {item('archived', 'true', t.showArchived)}
      <MenuItem icon={Archive} disabled={counts.done + counts.cancelled === 0} onSelect={archiveClosed}>
        {t.archiveClosed}
      </MenuItem>
    </>
  )
}

/** The filters in force, each of which a click takes off. */
export function ActiveFilters() {
  const t = useText(text)
  const words = useText(taskText)
  const [filters, setFilters] = useFilters()
  const { priority, label, assignee, archived } = filters
  const shown = Object.entries({
    priority: priority && t.filterIs(words.priority, words.priorities[priority]),
    label: label && t.filterIs(words.labels, label),
    assignee: assignee && t.filterIs(words.worker, assignee === '-' ? t.unassigned : assignee),
    archived: archived && words.archived,
  }).filter(([, wording]) => wording)
  if (shown.length === 0) return null
  return (
    <div className={css.filters}>
      {shown.map(([name, wording]) => (
        <button
          key={name}
          data-tone="blue"
          title={t.removeFilter}
          onClick={() => setFilters({ ...filters, [name]: undefined })}
        >
          {wording}
          <X size={12} />
        </button>
      ))}
    </div>
  )
}
