import { useState } from 'react'
import type { ActivityItem } from '../../src-host/contract/activity.ts'
import { showTask } from '../shell/navigation.ts'
import { spellOut, useActorName } from '../ui/format.ts'
import { Avatar } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import css from './activity.module.css'
import { text } from './locales.ts'
import { useDeed, useTimeText } from './words.ts'

/** One action on this many tasks or more is folded into one line. */
const FOLDED_FROM = 4

export function useWhoName(): (who: string) => string {
  const actorName = useActorName()
  return (who) => (who === 'person' || who === 'orchestrator' ? spellOut(actorName(who)) : actorName(who))
}

export function Timeline({ items }: { items: ActivityItem[] }) {
  const { day } = useTimeText()
  const actionOf = ({ at, who, type, worker, task, seq }: ActivityItem) =>
    task === null ? String(seq) : [at, who, type, type === 'task.assigned' && worker].join()
  return [...Map.groupBy(items, ({ at }) => day(at))].map(([name, ofDay]) => (
    <div key={name}>
      <h3 className={css.day}>{name}</h3>
      <ol className={css.events}>
        {[...Map.groupBy(ofDay, actionOf)].map(([key, run]) => (
          <Run key={key} run={run} />
        ))}
      </ol>
    </div>
  ))
}

function Run({ run }: { run: ActivityItem[] }) {
  const t = useText(text)
  const [unfolded, setUnfolded] = useState(false)
  const [first] = run
  if (first && run.length >= FOLDED_FROM && !unfolded) {
    return <Line item={first} subject={t.manyTasks(run.length)} onOpen={() => setUnfolded(true)} />
  }
  return run.map((item) => (
    <Line
      key={item.seq}
      item={item}
      subject={item.task === null ? null : `#${item.task} ${item.title ?? ''}`}
      onOpen={() => showTask(item.task)}
    />
  ))
}

function Line({ item, subject, onOpen }: { item: ActivityItem; subject: string | null; onOpen: () => void }) {
  const { clock } = useTimeText()
  const name = useWhoName()(item.who)
  const [before, after] = useDeed()(item)
  return (
    <li>
      <Avatar name={name} size={20} />
      <p>
        <strong>{name}</strong> {before}
        {subject && <button onClick={onOpen}>{subject}</button>}
        {after}
      </p>
      <time dateTime={new Date(item.at).toISOString()}>{clock(item.at)}</time>
    </li>
  )
}
