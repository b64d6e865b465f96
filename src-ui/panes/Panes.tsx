import { useEffect } from 'react'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useRoster, useSquad } from '../api/queries.ts'
import { useCompact } from '../shell/navigation.ts'
import { Segmented } from '../ui/fields.tsx'
import { lookUp } from '../ui/format.ts'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { PANE_COUNTS, place, useLayouts, useWanted, type Binding, type Layout } from './layout.ts'
import { text } from './locales.ts'
import { Pane } from './Pane.tsx'
import css from './panes.module.css'
import { useSubjects } from './subjects.ts'

export function Panes() {
  return <Loaded query={useRoster()}>{(workers) => <PaneGrid workers={workers} />}</Loaded>
}

function PaneGrid({ workers }: { workers: WorkerView[] }) {
  const t = useText(text)
  const squad = useSquad()
  const compact = useCompact()
  const subjectOf = useSubjects(workers)
  const members: Binding[] = [
    ...(squad.orchestrator_session_id ? [{ orchestrator: true } as const] : []),
    ...workers.map(({ name }) => ({ worker: name })),
  ]
  const firstLayout = { count: 2, bindings: [0, 1, 2, 3].map((index) => members[index] ?? null) }
  const layout = useLayouts((layouts) => lookUp(layouts, squad.name)) ?? firstLayout
  const shown = layout.bindings.slice(0, compact ? 1 : layout.count)
  const sessions = shown.map((binding) => binding && subjectOf(binding).session)

  const save = (next: Layout) => useLayouts.setState({ [squad.name]: next })
  const identity = (binding: Binding) => subjectOf(binding).session ?? JSON.stringify(binding)
  const sameAs = (binding: Binding | null) => (other: Binding | null) =>
    binding !== null && other !== null && identity(other) === identity(binding)
  const bind = (index: number, binding: Binding | null) => save(place(layout, index, binding, sameAs(binding)))

  /** Shows a chat in an empty pane, else in the one after `beside`. */
  function reveal(binding: Binding, beside = 0): void {
    if (shown.some(sameAs(binding))) return
    bind(shown.includes(null) ? shown.indexOf(null) : (beside + 1) % shown.length, binding)
  }

  const wanted = useWanted(({ binding }) => binding)
  useEffect(() => {
    if (!wanted) return
    useWanted.setState({ binding: null })
    reveal(wanted)
  })

  return (
    <div className={css.view}>
      {!compact && (
        <div className={css.toolbar}>
          <Segmented
            label={t.layout}
            value={String(layout.count)}
            choices={PANE_COUNTS.map((count) => ({ value: String(count), label: t.panes(count) }))}
            onChange={(count) => save({ ...layout, count: Number(count) })}
          />
        </div>
      )}
      <div className={css.grid} data-count={shown.length}>
        {shown.map((binding, index) => (
          <Pane
            key={index}
            number={index + 1}
            subject={binding && subjectOf(binding)}
            members={members.map((member) => ({ binding: member, ...subjectOf(member) }))}
            mirror={sessions.indexOf(sessions[index]) < index}
            onBind={(next) => bind(index, next)}
            onReveal={(next) => reveal(next, index)}
          />
        ))}
      </div>
    </div>
  )
}
