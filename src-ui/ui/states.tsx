import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, Info, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { useErrorMessage } from './format.ts'
import { text } from './locales.ts'
import type { Tone } from './marks.tsx'
import css from './states.module.css'
import { useText } from './text.ts'

interface EmptyProps {
  icon: LucideIcon
  title: string
  hint: string
  /** Buttons for the next step. */
  children?: ReactNode
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps) {
  return (
    <div className={css.empty}>
      <span className={css.emblem}>
        <Icon size={20} strokeWidth={1.7} />
      </span>
      <strong>{title}</strong>
      <p>{hint}</p>
      {children && <div className={css.actions}>{children}</div>}
    </div>
  )
}

export function Loading() {
  return (
    <output className={css.loading} aria-label={useText(text).loading}>
      <span />
      <span />
    </output>
  )
}

export function Failure({ error, onRetry }: { error: Error; onRetry: () => void }) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  return (
    <div role="alert" className={css.failure}>
      <Empty icon={CircleAlert} title={t.loadFailed} hint={errorMessage(error)}>
        <Button onClick={onRetry}>{t.retry}</Button>
      </Empty>
    </div>
  )
}

/** A query's loading and error states. Data already on screen stays there when a later read fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>
  children: (data: Data) => ReactNode
}) {
  if (query.data !== undefined) return children(query.data)
  return query.error ? <Failure error={query.error} onRetry={() => void query.refetch()} /> : <Loading />
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  const Icon = tone === 'red' || tone === 'amber' ? CircleAlert : Info
  return (
    <div role={tone === 'red' ? 'alert' : 'status'} className={css.notice} data-tone={tone}>
      <Icon size={14} />
      <div>{children}</div>
    </div>
  )
}
