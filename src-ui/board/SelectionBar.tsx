import { Ban, CircleDot, Ellipsis, UserRound, X } from 'lucide-react'
import { MOVABLE_STATUSES } from '../../src-host/contract/moves.ts'
import { useRoster } from '../api/queries.ts'
import { useCompact } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import css from './board.module.css'
import { useChange, type Change } from './changes.ts'
import { text } from './locales.ts'
import { MarkItems } from './MarkItems.tsx'
import { clearSelection, useSelection } from './selection.ts'

export function SelectionBar() {
  const t = useText(text)
  const words = useText(taskText)
  const compact = useCompact()
  const workers = useRoster().data ?? []
  const selected = useSelection((state) => state.cards)
  const change = useChange()
  if (selected.size === 0) return null
  // A refused change keeps the selection, so that the card in the way can be taken out.
  const apply = (wanted: Change) => change([...selected.keys()], wanted).then((made) => made && clearSelection())
  const button = (icon: typeof Ban, label: string, onClick?: () => void) =>
    compact ? (
      <IconButton icon={icon} label={label} onClick={onClick} />
    ) : (
      <Button variant="ghost" icon={icon} onClick={onClick}>
        {label}
      </Button>
    )
  return (
    <section data-selection-bar className={css.selection} aria-label={t.selection}>
      <output>{t.selected(selected.size)}</output>
      <Menu trigger={button(CircleDot, t.setStatus)}>
        {MOVABLE_STATUSES.map((status) => (
          <MenuItem key={status} onSelect={() => apply({ status })}>
            {words.status[status]}
          </MenuItem>
        ))}
      </Menu>
      <Menu trigger={button(UserRound, t.assignTo)}>
        {[null, ...workers].map((worker) => (
          <MenuItem
            key={worker?.name ?? ''}
            hint={worker?.project_name}
            onSelect={() => apply({ assignee: worker?.name ?? null })}
          >
            {worker?.name ?? t.unassigned}
          </MenuItem>
        ))}
      </Menu>
      {button(Ban, t.cancelTasks, () => apply({ status: 'cancelled' }))}
      <Menu trigger={<IconButton icon={Ellipsis} label={t.moreChanges} />}>
        <MarkItems cards={[...selected.values()]} onChange={apply} />
      </Menu>
      <IconButton icon={X} label={t.clearSelection} onClick={clearSelection} />
    </section>
  )
}
