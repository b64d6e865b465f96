import { History, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { MOST_COUNTED, type ActivitySummary } from '../../src-host/contract/activity.ts'
import { useRoute, useSquadName } from '../api/queries.ts'
import { showTask, showView, useNavigation } from '../shell/navigation.ts'
import { IconButton } from '../ui/Button.tsx'
import { Dot } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import css from './activity.module.css'
import { setAwaySince, useAwaySince, usePresence } from './away.ts'
import { text } from './locales.ts'
import { useTimeText } from './words.ts'

const DAY_MS = 24 * 3_600_000
const TONES = { failed: 'red', review: 'amber', done: 'green', cancelled: 'neutral', created: 'blue' } as const

function useSummary(since: number) {
  const t = useText(text)
  const { data } = useRoute<ActivitySummary>('activity/summary', { since })
  if (!data) return undefined
  const tallies = (Object.keys(TONES) as (keyof typeof TONES)[]).flatMap((kind) => {
    const { count, tasks } = data[kind]
    const amount = count.toLocaleString() + (count >= MOST_COUNTED ? '+' : '')
    return count > 0 ? [{ kind, tasks, words: t.tallies[kind](amount) }] : []
  })
  return { tallies, asks: data.open_asks > 0 ? t.asksWait(data.open_asks) : undefined }
}

/** One line over every view, when the person comes back and something has happened. */
export function AwayBanner() {
  const squad = useSquadName()
  const since = useAwaySince(squad)
  usePresence(squad)
  return since === undefined ? null : <AwayLine since={since} />
}

function AwayLine({ since }: { since: number }) {
  const t = useText(text)
  const squad = useSquadName()
  const summary = useSummary(since)
  const isShownInFull = useNavigation(({ view }) => view === 'activity')
  const wasQuiet = summary?.tallies.length === 0
  // What happens from here on happens before the person's eyes.
  useEffect(() => void (wasQuiet && setAwaySince(squad, undefined)), [wasQuiet, squad])
  if (!summary || wasQuiet || isShownInFull) return null
  return (
    <div role="status" data-tone="blue" className={css.away}>
      <History size={14} />
      <button onClick={() => showView('activity')}>
        <strong>{t.away}</strong>{' '}
        {[...summary.tallies.map(({ words }) => words), summary.asks]
          .flatMap((words) => words?.replaceAll(' ', '\u00A0') ?? [])
          .join(' · ')}
      </button>
      <IconButton icon={X} label={t.dismiss} onClick={() => setAwaySince(squad, undefined)} />
    </div>
  )
}

export function Summary() {
  const t = useText(text)
  const timeText = useTimeText()
  const squad = useSquadName()
  const away = useAwaySince(squad)
  const [dayAgo] = useState(() => Date.now() - DAY_MS)
  const summary = useSummary(away ?? dayAgo)
  if (!summary || (summary.tallies.length === 0 && !summary.asks)) return null
  const title = away ? t.away : t.lastDay
  return (
    <section aria-label={title} className={css.summary}>
      <div className={css.summaryHeading}>
        <h3>{title}</h3>
        {away && <span>{timeText.moment(away)}</span>}
        {away && <IconButton icon={X} label={t.dismiss} onClick={() => setAwaySince(squad, undefined)} />}
      </div>
      {summary.asks && (
        <strong>
          <Dot tone="amber" /> {summary.asks}
        </strong>
      )}
      <div className={css.tallies}>
        {summary.tallies.map(({ kind, words, tasks }) => (
          <div key={kind}>
            <strong>
              <Dot tone={TONES[kind]} /> {words}
            </strong>
            {tasks.map(({ id, title: name }) => (
              <button key={id} onClick={() => showTask(id)}>
                #{id} {name}
              </button>
            ))}
          </div>
        ))}
      </div>
    </section>
  )
}
