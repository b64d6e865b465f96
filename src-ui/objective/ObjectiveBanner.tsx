import { CircleCheck, X } from 'lucide-react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { ObjectiveView } from '../../src-host/contract/objective.ts'
import { useRoute, useSquad } from '../api/queries.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Excerpt, Meter } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './objective.module.css'

export const useObjective = () => useRoute<ObjectiveView>('objective').data

/** For each squad, when the objective whose summary the person has hidden was finished. */
const useHidden = create<Record<string, number | null>>()(persist(() => ({}), { name: 'dsh-squad:summaries' }))

export function Rounds() {
  const t = useText(text)
  const objective = useObjective()
  if (!objective?.rounds || objective.state === 'finished' || objective.state === 'none') return null
  const { rounds, max_rounds: most } = objective
  return <Meter tone={rounds >= most ? 'amber' : 'blue'} label={t.round(rounds, most)} value={rounds} max={most} />
}

export function ObjectiveBanner() {
  const t = useText(text)
  const { name, orchestrator_session_id } = useSquad()
  const objective = useObjective()
  const hidden = useHidden((all) => all[name])
  const goOn = useAction('objective_continue')
  const state = objective?.state
  if (objective && state === 'finished' && objective.finished_by !== 'person' && hidden !== objective.finished_at) {
    return (
      <section className={css.finished} data-tone="green" aria-label={t.finished}>
        <CircleCheck size={14} />
        <strong title={objective.text ?? undefined}>{[t.finished, objective.text].filter(Boolean).join(' · ')}</strong>
        <IconButton icon={X} label={t.hide} onClick={() => useHidden.setState({ [name]: objective.finished_at })} />
        <Summary objective={objective} />
      </section>
    )
  }
  if (orchestrator_session_id === null || (state !== 'unstarted' && state !== 'stopped')) return null
  return (
    <Notice tone={state === 'stopped' ? 'amber' : 'neutral'}>
      <div className={css.offer}>
        {t[state]}
        <Button disabled={goOn.isPending} onClick={() => goOn.mutate({})}>
          {state === 'stopped' ? t.continue : t.start}
        </Button>
      </div>
    </Notice>
  )
}

export function Summary({ objective: { summary } }: { objective: ObjectiveView }) {
  return (
    summary && (
      <Excerpt>
        <Markdown>{summary}</Markdown>
      </Excerpt>
    )
  )
}
