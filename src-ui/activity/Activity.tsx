import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { History } from 'lucide-react'
import { useState } from 'react'
import type { ActivityPage } from '../../src-host/contract/activity.ts'
import { routeQuery, useRoster, useSquadName } from '../api/queries.ts'
import { showView } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Input, Select } from '../ui/fields.tsx'
import { useDebounced } from '../ui/hooks.ts'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import css from './activity.module.css'
import { useFilter } from './filters.ts'
import { text } from './locales.ts'
import { Summary } from './Summary.tsx'
import { Timeline, useWhoName } from './Timeline.tsx'
import { useTopicName } from './words.ts'

const PAGE_SIZE = 200
const TYPING_MS = 200

export function Activity() {
  const t = useText(text)
  const whoName = useWhoName()
  const topicName = useTopicName()
  const workers = useRoster().data ?? []
  const [who, setWho] = useFilter('who')
  const [topic, setTopic] = useFilter('topic')
  const [typed, setTyped] = useFilter('task')
  const task = useDebounced(typed.normalize('NFKC').trim(), TYPING_MS).replace(/^#/, '')
  const filter = [who, topic, task].join('\n')
  const [trail, setTrail] = useState({ filter, cursors: [] as string[] })
  const cursors = trail.filter === filter ? trail.cursors : []
  const query = useQuery({
    ...routeQuery<ActivityPage>('activity', useSquadName(), {
      who,
      topic,
      task,
      cursor: cursors.at(-1),
      limit: PAGE_SIZE,
    }),
    placeholderData: keepPreviousData,
  })
  const isFiltered = filter.trim() !== ''
  const people = ['person', 'orchestrator', 'squad', ...workers.map(({ name }) => name)]
  const topics = query.data?.topics ?? [topic].filter(Boolean)
  return (
    <div key={cursors.length} tabIndex={-1} className={css.scroller}>
      <div className={css.page}>
        <Summary />
        <div className={css.filters}>
          <Select
            label={t.who}
            value={who}
            onChange={setWho}
            choices={[{ value: '', label: t.anyone }, ...people.map((value) => ({ value, label: whoName(value) }))]}
          />
          <Select
            label={t.topic}
            value={topic}
            onChange={setTopic}
            choices={[{ value: '', label: t.anything }, ...topics.map((value) => ({ value, label: topicName(value) }))]}
          />
          <Input
            type="search"
            aria-label={t.task}
            placeholder={t.task}
            maxLength={100}
            value={typed}
            onChange={setTyped}
          />
        </div>
        <Loaded query={query}>
          {({ items, next_cursor }) => (
            <>
              <Timeline items={items} />
              {items.length === 0 && isFiltered && (
                <Empty icon={History} title={t.empty} hint={t.emptyHint}>
                  <Button onClick={() => [setWho, setTopic, setTyped].forEach((set) => set(''))}>{t.clear}</Button>
                </Empty>
              )}
              {!topics.includes('task') && !isFiltered && (
                <Empty icon={History} title={t.quiet} hint={t.quietHint}>
                  <Button onClick={() => showView('board')}>{t.toBoard}</Button>
                </Empty>
              )}
              <div className={css.paging}>
                {cursors.length > 0 && (
                  <Button onClick={() => setTrail({ filter, cursors: cursors.slice(0, -1) })}>{t.newer}</Button>
                )}
                {next_cursor && (
                  <Button onClick={() => setTrail({ filter, cursors: [...cursors, next_cursor] })}>{t.older}</Button>
                )}
              </div>
            </>
          )}
        </Loaded>
      </div>
    </div>
  )
}
