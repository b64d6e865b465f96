import { Check, Copy } from 'lucide-react'
import { useState } from 'react'
import { useStore } from 'zustand'
import type { Health as HostHealth } from '../../src-host/contract/squad.ts'
import { useStream } from '../api/live.ts'
import { useDefaults, useHealth, useSquads } from '../api/queries.ts'
import { closeDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Chip, Excerpt, Verbatim } from '../ui/marks.tsx'
import { Loaded, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { diagnosticOf, PANEL_BUILD } from './diagnostic.ts'
import css from './health.module.css'
import { problemText, text } from './locales.ts'

export function HealthDialog() {
  return (
    <FormDialog title={useText(text).health} onClose={closeDialog}>
      <Health />
    </FormDialog>
  )
}

export function Health() {
  return <Loaded query={useHealth()}>{(health) => <Findings health={health} />}</Loaded>
}

/** What is wrong with the host, and what that disables. */
export function Problems({ health }: { health: HostHealth }) {
  const t = useText(text)
  const describe = useText(problemText)
  return (
    <>
      {health.problems.map((problem) => (
        <Notice key={problem.code + problem.message} tone="red">
          {describe(problem)}
        </Notice>
      ))}
      {health.build !== PANEL_BUILD.build && <Notice tone="amber">{t.differentBuilds}</Notice>}
    </>
  )
}

function Findings({ health }: { health: HostHealth }) {
  const t = useText(text)
  const connected = useStore(useStream().state, ({ down }) => !down)
  const diagnostic = diagnosticOf({ health, connected, squads: useSquads().data, defaults: useDefaults().data })
  const [copy, setCopy] = useState<'done' | 'refused'>()
  const lacks = health.problems.flatMap(({ code, subject }) => (code.startsWith('missing_') ? [subject] : []))
  const running = !health.problems.some(({ code }) => code === 'not_running')
  const isWell = health.ok && health.build === PANEL_BUILD.build

  async function copyDiagnostic(): Promise<void> {
    try {
      await navigator.clipboard.writeText(diagnostic)
      setCopy('done')
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      setCopy('refused')
    }
  }

  return (
    <div className={css.health}>
      <Problems health={health} />
      <dl>
        <dt>{t.state}</dt>
        <dd>
          {connected ? (
            <Chip tone={isWell ? 'green' : 'red'}>{isWell ? t.well : t.unwell}</Chip>
          ) : (
            <Chip tone="amber">{t.disconnected}</Chip>
          )}
        </dd>
        <dt>{t.host}</dt>
        <dd>{t.version(health)}</dd>
        <dt>{t.panel}</dt>
        <dd>{t.version(PANEL_BUILD)}</dd>
        <dt>{t.runtime}</dt>
        <dd>{health.runtime}</dd>
        <dt>{t.capabilities}</dt>
        <dd>{lacks.length > 0 ? t.missing(lacks.join(', ')) : running ? t.allPresent : t.unchecked}</dd>
      </dl>
      <div className={css.copy}>
        <Button icon={copy === 'done' ? Check : Copy} onClick={() => void copyDiagnostic()}>
          {t.copy}
        </Button>
        <output>{copy ? t.copied[copy] : t.copyHint}</output>
      </div>
      {copy === 'refused' && (
        <Excerpt>
          <Verbatim>{diagnostic}</Verbatim>
        </Excerpt>
      )}
    </div>
  )
}
