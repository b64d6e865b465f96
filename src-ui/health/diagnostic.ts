import type { DefaultsView } from '../../src-host/contract/settings.ts'
import type { Health, SquadView } from '../../src-host/contract/squad.ts'

const REDACTED = '[redacted]'

export interface Findings {
  health: Health
  connected: boolean
  /** Undefined where the host could not say. */
  squads: SquadView[] | undefined
  defaults: DefaultsView | undefined
}

export const PANEL_BUILD = { version: __SQUAD_VERSION__, build: __SQUAD_BUILD__ }

/** For a bug report. It lists what may be shared, codes and numbers, so no path or text can slip past a filter. */
export function diagnosticOf({ health, connected, squads, defaults }: Findings): string {
  const { version, build, runtime, ok, read_only, problems } = health
  const diagnostic = {
    host: { version, build, runtime, ok, read_only },
    panel: { ...PANEL_BUILD, connected, browser: navigator.userAgent },
    problems: problems.map(({ code, subject }) => ({ code, subject, message: REDACTED })),
    settings: defaults && Object.fromEntries(defaults.items.map(({ name, value }) => [name, value])),
    squads: squads?.map(({ counts, workers, open_asks, concurrency, paused }) => ({
      name: REDACTED,
      workers,
      concurrency,
      paused,
      open_asks,
      tasks: counts,
    })),
  }
  return JSON.stringify(diagnostic, null, 2)
}
