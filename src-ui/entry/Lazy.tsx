import { useEffect, useState, type ReactNode } from 'react'
import { Boundary } from '../ui/Boundary.tsx'
import { useText } from '../ui/text.ts'
import css from './entry.module.css'
import type { PanelBundle } from './load-panel.ts'
import { text } from './locales.ts'

interface LazyProps {
  load: () => Promise<PanelBundle>
  onClose?: () => void
  children: (bundle: PanelBundle) => ReactNode
}

/** Something from the panel's bundle, or why it can't be shown. */
export function Lazy({ onClose, ...props }: LazyProps) {
  const t = useText(text)
  const failure = (error: Error, retry: () => void) => (
    <div role="alert" className={css.notice}>
      <strong>{t.failed}</strong>
      {error.message}
      <button onClick={retry}>{t.retry}</button>
      {onClose && <button onClick={onClose}>{t.close}</button>}
    </div>
  )
  return (
    <Boundary fallback={failure}>
      <Loaded {...props} />
    </Boundary>
  )
}

function Loaded({ load, children }: LazyProps) {
  const t = useText(text)
  const [{ bundle, error }, setResult] = useState<{ bundle?: PanelBundle; error?: Error }>({})
  useEffect(() => {
    load().then(
      (loaded) => setResult({ bundle: loaded }),
      (failure: Error) => setResult({ error: failure }),
    )
  }, [load])
  if (error) throw error
  return bundle ? children(bundle) : <output className={css.notice}>{t.loading}</output>
}
