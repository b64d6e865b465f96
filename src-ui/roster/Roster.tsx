import { Plus } from 'lucide-react'
import { create } from 'zustand'
import { Library, LibraryTools } from './personas/Library.tsx'
import { Teams, TeamTools } from './personas/Teams.tsx'
import { Button } from '../ui/Button.tsx'
import { Segmented } from '../ui/fields.tsx'
import { useText } from '../ui/text.ts'
import { text as workerText } from '../workers/locales.ts'
import { addWorker } from '../workers/worker-dialogs.tsx'
import { text } from './locales.ts'
import css from './roster.module.css'
import { Workers } from './Workers.tsx'

const PARTS = ['workers', 'personas', 'teams'] as const
type Part = (typeof PARTS)[number]

const usePart = create<Part>(() => 'workers')
const showPart = (part: Part) => usePart.setState(part, true)

export function Roster() {
  const t = useText(text)
  const { add } = useText(workerText)
  const part = usePart()
  return (
    <div className={css.roster}>
      <div className={css.toolbar}>
        <Segmented
          label={t.show}
          value={part}
          choices={PARTS.map((value) => ({ value, label: t.parts[value] }))}
          onChange={showPart}
        />
        <div className={css.tools}>
          {part === 'workers' && (
            <Button variant="primary" icon={Plus} onClick={addWorker}>
              {add}
            </Button>
          )}
          {part === 'personas' && <LibraryTools />}
          {part === 'teams' && <TeamTools />}
        </div>
      </div>
      {part === 'workers' && <Workers onShowTeams={() => showPart('teams')} />}
      {part === 'personas' && <Library />}
      {part === 'teams' && <Teams onStarted={() => showPart('workers')} />}
    </div>
  )
}
