import { FoldVertical, NotebookPen, RotateCcw } from 'lucide-react'
import { useEffect } from 'react'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useCommand } from '../api/commands.ts'
import { useRoster } from '../api/queries.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Chip } from '../ui/marks.tsx'
import { MenuItem } from '../ui/Menu.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { toast, useAction } from '../ui/toasts.tsx'
import { hasChat } from '../workers/has-chat.ts'
import { text } from './locales.ts'
import { showNotesOf } from './state.ts'

type Props = { worker: WorkerView }

/** For each session that was asked to compact from this page, the id of the compaction that had ended before. */
const awaited = new Map<string, number>()

const isUnderWay = (state: string | undefined) => state === 'waiting' || state === 'running'

function useUpkeep(worker: WorkerView) {
  const t = useText(text)
  const compact = useAction('worker_compact')
  const hasNoSession = !hasChat(worker)
  return [
    {
      icon: FoldVertical,
      label: t.compact,
      disabled: hasNoSession || worker.status === 'unavailable',
      run() {
        const { name, session_id, compaction } = worker
        if (isUnderWay(compaction?.state)) return
        awaited.set(session_id, compaction?.id ?? 0)
        compact.mutate({ name })
      },
    },
    { icon: RotateCcw, label: t.renew, disabled: hasNoSession, run: () => showDialog(<RenewDialog worker={worker} />) },
  ]
}

export function UpkeepMenuItems({ worker }: Props) {
  const t = useText(text)
  const notes = { icon: NotebookPen, label: t.notes, disabled: false, run: () => showNotesOf(worker.name) }
  return [notes, ...useUpkeep(worker)].map(({ label, run, ...item }) => (
    <MenuItem key={label} {...item} onSelect={run}>
      {label}
    </MenuItem>
  ))
}

export function UpkeepButtons({ worker }: Props) {
  return useUpkeep(worker).map(({ run, ...button }) => <IconButton key={button.label} {...button} onClick={run} />)
}

export function CompactionChip({ worker }: Props) {
  const t = useText(text)
  const state = worker.compaction?.state
  return isUnderWay(state) && <Chip tone="blue">{t.compacting[state]}</Chip>
}

/** Tells how a compaction ended, whichever view is open by then. */
export function CompactionNews() {
  const t = useText(text)
  const workers = useRoster().data
  useEffect(() => {
    for (const { name, session_id, compaction } of workers ?? []) {
      if (!compaction || isUnderWay(compaction.state) || compaction.id <= (awaited.get(session_id) ?? Infinity))
        continue
      awaited.delete(session_id)
      toast(t.compacted[compaction.state](name), compaction.error ?? undefined)
    }
  }, [workers, t])
  return null
}

function RenewDialog({ worker: { name, task } }: Props) {
  const t = useText(text)
  const renew = useCommand('worker_renew')
  return (
    <FormDialog
      title={t.renewTitle(name)}
      description={t.renewHint}
      submitLabel={t.renewSubmit}
      command={renew}
      onSubmit={() => renew.mutate({ name }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    >
      {task && <Notice tone="amber">{t.renewRestarts(task.id)}</Notice>}
    </FormDialog>
  )
}
