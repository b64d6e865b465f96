import { ArrowDownUp, FileDown, FileUp, ListPlus, Sheet } from 'lucide-react'
import { useSquadName } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import type { Feature } from '../shell/feature.ts'
import { showDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { deferred } from '../ui/deferred.tsx'
import { saveFile } from '../ui/files.tsx'
import { MenuItem, Submenu } from '../ui/Menu.tsx'
import { localized, useText } from '../ui/text.ts'
import { text } from './locales.ts'

const ImportSquadDialog = deferred('ImportSquadDialog')
const ImportTasksDialog = deferred('ImportTasksDialog')

const importTasks = () => showDialog(<ImportTasksDialog />)
const importSquad = () => showDialog(<ImportSquadDialog />)

const ACTIONS = (
  [
    ['importTasks', ListPlus, importTasks],
    ['exportBoard', Sheet, (squad: string) => saveFile('export/board.csv', { squad })],
    ['exportSquad', FileDown, (squad: string) => saveFile('export/squad.json', { squad })],
    ['importSquad', FileUp, importSquad],
  ] as const
).map(([name, icon, run]) => ({ label: localized(text.en[name], text.zh[name]), icon, run }))

function TransferItems() {
  const squad = useSquadName()
  const language = useLanguage()
  return (
    <Submenu icon={ArrowDownUp} label={useText(text).menu}>
      {ACTIONS.map(({ label, icon, run }) => (
        <MenuItem key={label.en} icon={icon} onSelect={() => run(squad)}>
          {label[language]}
        </MenuItem>
      ))}
    </Submenu>
  )
}

const ImportTasksButton = () => <Button onClick={importTasks}>{useText(text).importTasks}</Button>
const ImportSquadButton = () => <Button onClick={importSquad}>{useText(text).importSquad}</Button>

export const transfer: Feature = {
  name: 'transfer',
  SquadMenuItems: TransferItems,
  EmptyBoardButtons: ImportTasksButton,
  NoSquadButtons: ImportSquadButton,
  dialogsWithoutSquad: [ImportSquadDialog],
  actions: ACTIONS,
}
