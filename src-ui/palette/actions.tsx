import { useSquadName, useSquads } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import { useFeatures } from '../shell/Contributions.tsx'
import { showDialog, showSquad, showView, useLayout, useNavigation } from '../shell/navigation.ts'
import { text as shellText } from '../shell/locales.ts'
import { NewSquadDialog, SquadSettingsDialog } from '../shell/squad-dialogs.tsx'
import { viewsOf } from '../shell/views.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

export interface Entry {
  label: string
  /** Its shortcut, as tinykeys spells it. */
  keys?: string
  run: () => void
}

/** All that the palette and the shortcuts can do now. */
export function useEntries(): Entry[] {
  const t = useText(text)
  const shell = useText(shellText)
  const language = useLanguage()
  const squad = useSquadName()
  const squads = useSquads().data ?? []
  const features = useFeatures()
  const { size, resize, wide } = useLayout()
  const views = viewsOf(features)
  const goTo = (view: string) =>
    view === 'inbox' && wide ? useNavigation.setState({ inboxOpen: true }) : showView(view)
  return [
    ...features
      .flatMap((feature) => feature.actions ?? [])
      .map(({ label, keys, run }) => ({ label: label[language], keys, run: () => run(squad) })),
    ...views.map(({ id, label }, index) => ({
      label: t.goTo(label[language]),
      keys: index < 9 ? `g ${index + 1}` : undefined,
      run: () => goTo(id),
    })),
    ...squads
      .filter(({ name }) => name !== squad)
      .map(({ name }) => ({ label: t.switchTo(name), run: () => showSquad(name) })),
    { label: shell.settings, run: () => showDialog(<SquadSettingsDialog />) },
    { label: shell.newSquad, run: () => showDialog(<NewSquadDialog />) },
    { label: size === 'dock' ? shell.expand : shell.dock, run: () => resize(size === 'dock' ? 'workbench' : 'dock') },
  ]
}
