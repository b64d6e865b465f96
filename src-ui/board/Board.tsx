import { Plus, SquareKanban, UserRoundPlus } from 'lucide-react'
import { useEffect, useMemo } from 'react'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import { useRoster, useSquad } from '../api/queries.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { showDialog, useCompact } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { NewTaskDialog } from '../task/task-dialogs.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { useRestOnceLoaded } from '../ui/deferred.tsx'
import { Input, Segmented } from '../ui/fields.tsx'
import { countOf } from '../ui/format.ts'
import { useDebounced, useDraft, useScreenfulFirst } from '../ui/hooks.ts'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text as workerText } from '../workers/locales.ts'
import { addWorker } from '../workers/worker-dialogs.tsx'
import css from './board.module.css'
import { ActiveFilters, FilterMenu } from './FilterMenu.tsx'
import { toSearch, useFilters } from './filters.ts'
import { LaneView } from './LaneView.tsx'
import { ARCHIVE_LANES, LEADING_LANES, statusLanes, workerLanes, type Lane } from './lanes.ts'
import { text } from './locales.ts'
import { SearchProvider } from './moves.ts'
import { clearSelection } from './selection.ts'
import { SelectionBar } from './SelectionBar.tsx'
import { useBoardView, type Grouping } from './state.ts'

const SEARCH_DELAY_MS = 150

export const SEARCH_ID = 'squad-search'

export const addTask = () => showDialog(<NewTaskDialog />)

export function Board() {
  const [typed, setTyped] = useDraft(`search:${useSquad().name}`)
  const [filters] = useFilters()
  const search = toSearch(useDebounced(typed.trim(), SEARCH_DELAY_MS), filters)
  // A change must not reach cards that have gone out of sight.
  useEffect(() => clearSelection, [search])
  return (
    <SearchProvider value={search}>
      <Toolbar search={typed} onSearch={setTyped} />
      <ActiveFilters />
      <Loaded query={useRoster()}>{(workers) => <Lanes workers={workers} />}</Loaded>
      <SelectionBar />
    </SearchProvider>
  )
}

function Toolbar({ search, onSearch }: { search: string; onSearch: (search: string) => void }) {
  const t = useText(text)
  const { newTask } = useText(taskText)
  const { add } = useText(workerText)
  const compact = useCompact()
  const { grouping } = useBoardView()
  return (
    <div className={css.toolbar}>
      <Segmented<Grouping>
        label={t.grouping}
        value={grouping}
        choices={[
          { value: 'worker', label: t.byWorker },
          { value: 'status', label: t.byStatus },
        ]}
        onChange={(chosen) => useBoardView.setState({ grouping: chosen })}
      />
      <Input
        id={SEARCH_ID}
        type="search"
        className={css.search}
        aria-label={t.search}
        placeholder={compact ? t.searchShort : t.search}
        maxLength={LIMITS.titleCharacters}
        value={search}
        onChange={onSearch}
      />
      <FilterMenu />
      <div className={css.tools}>
        <Contributions to="BoardTool" props={{}} />
        {compact ? (
          <>
            <IconButton icon={UserRoundPlus} label={add} onClick={addWorker} />
            <IconButton icon={Plus} label={newTask} onClick={addTask} />
          </>
        ) : (
          <>
            <Button onClick={addWorker}>{add}</Button>
            <Button variant="primary" onClick={addTask}>
              {newTask}
            </Button>
          </>
        )}
      </div>
    </div>
  )
}

function Lanes({ workers }: { workers: WorkerView[] }) {
  const t = useText(text)
  const { counts } = useSquad()
  const { grouping } = useBoardView()
  const compact = useCompact()
  const byWorker = useMemo(() => workerLanes(workers, compact), [workers, compact])
  const byStatus = useMemo(() => statusLanes(counts), [counts])
  const [{ archived, assignee }] = useFilters()
  const isShown = (lane: Lane) =>
    assignee === undefined || ('worker' in lane && (lane.worker?.name ?? '-') === assignee)
  const lanes = archived ? ARCHIVE_LANES : grouping === 'worker' ? byWorker.filter(isShown) : byStatus
  const drawn = useScreenfulFirst(lanes)
  if (!archived && workers.length === 0 && countOf(counts) === 0) {
    return (
      <Empty icon={SquareKanban} title={t.empty} hint={t.emptyHint}>
        <Button variant="primary" onClick={addWorker}>
          {t.firstWorker}
        </Button>
        <Contributions to="EmptyBoardButtons" props={{}} />
      </Empty>
    )
  }
  return (
    <>
      {/* The other grouping starts at its first lane, however far this one was scrolled. */}
      <div key={grouping} className={css.lanes} onKeyDown={({ key }) => key === 'Escape' && clearSelection()}>
        {drawn.map((lane, index) => (
          <LaneView key={lane.id} lane={lane} leading={index < LEADING_LANES} />
        ))}
      </div>
      <DraggingOnceLoaded lanes={lanes} />
    </>
  )
}

function DraggingOnceLoaded({ lanes }: { lanes: Lane[] }) {
  const Dragging = useRestOnceLoaded()?.Dragging
  return Dragging && <Dragging lanes={lanes} />
}
