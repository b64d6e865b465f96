import { Archive, ArchiveRestore, Flag, Tag } from 'lucide-react'
import { useState } from 'react'
import { CLOSED_STATUSES, PRIORITIES, type Card } from '../../src-host/contract/task.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { LabelsField, splitLabels } from '../task/marks.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { MenuItem, Submenu } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import type { Change } from './changes.ts'
import { text } from './locales.ts'

interface MarkProps {
  cards: Card[]
  onChange: (change: Change) => void
}

/** Priority, labels and archiving, for one card or for a selection. */
export function MarkItems({ cards, onChange }: MarkProps) {
  const t = useText(text)
  const words = useText(taskText)
  const archived = cards.every((card) => card.archived)
  return (
    <>
      <Submenu icon={Flag} label={words.priority}>
        {PRIORITIES.map((priority) => (
          <MenuItem
            key={priority}
            current={cards.every((card) => card.priority === priority)}
            onSelect={() => onChange({ priority })}
          >
            {words.priorities[priority]}
          </MenuItem>
        ))}
      </Submenu>
      <MenuItem icon={Tag} onSelect={() => showDialog(<LabelsDialog cards={cards} onChange={onChange} />)}>
        {t.editLabels}
      </MenuItem>
      {cards.every((card) => CLOSED_STATUSES.includes(card.status)) && (
        <MenuItem icon={archived ? ArchiveRestore : Archive} onSelect={() => onChange({ archived: !archived })}>
          {archived ? t.unarchive : t.archive}
        </MenuItem>
      )}
    </>
  )
}

/** Edits the labels that the cards share, and leaves each card's others alone. */
function LabelsDialog({ cards, onChange }: MarkProps) {
  const t = useText(text)
  const shared = (cards[0]?.labels ?? [])
    .filter((label) => cards.every((card) => card.labels.includes(label)))
    .join(', ')
  const [typed, setTyped] = useState(shared)
  function submit(): void {
    const missing = (from: string, other: string) =>
      splitLabels(from).filter((label) => !splitLabels(other.toLowerCase()).includes(label.toLowerCase()))
    closeDialog()
    onChange({ add_labels: missing(typed, shared), remove_labels: missing(shared, typed) })
  }
  return (
    <FormDialog title={t.labelTasks(cards.length)} onSubmit={submit} onClose={closeDialog}>
      <LabelsField value={typed} onChange={setTyped} />
    </FormDialog>
  )
}
