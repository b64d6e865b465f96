import { Download, Ellipsis, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Access } from '../../../src-host/contract/squad.ts'
import { showDialog } from '../../shell/navigation.ts'
import { IconButton } from '../../ui/Button.tsx'
import { saveFile } from '../../ui/files.tsx'
import { Chip } from '../../ui/marks.tsx'
import { Menu, MenuItem } from '../../ui/Menu.tsx'
import { useText } from '../../ui/text.ts'
import { text as workerText } from '../../workers/locales.ts'
import { text } from './locales.ts'
import { DeleteDialog } from './persona-dialogs.tsx'
import css from './personas.module.css'

const FILE_ROUTES = { persona: 'persona.md', team: 'team.json' }

interface TileProps {
  what: 'persona' | 'team'
  name: string
  builtIn?: boolean
  /** `MenuItem`s before Export and Delete. */
  menu?: ReactNode
  buttons: ReactNode
  children: ReactNode
}

export function Tile({ what, name, builtIn, menu, buttons, children }: TileProps) {
  const t = useText(text)
  const w = useText(workerText)
  return (
    <li className={css.tile} aria-label={name}>
      <div className={css.heading}>
        <h3>{name}</h3>
        {builtIn && <small>{t.builtIn}</small>}
        <Menu trigger={<IconButton icon={Ellipsis} label={w.actions(name)} />}>
          {menu}
          <MenuItem icon={Download} onSelect={() => saveFile(FILE_ROUTES[what], { name })}>
            {t.export}
          </MenuItem>
          {!builtIn && (
            <MenuItem icon={Trash2} onSelect={() => showDialog(<DeleteDialog what={what} name={name} />)}>
              {t.delete}
            </MenuItem>
          )}
        </Menu>
      </div>
      {children}
      <div className={css.buttons}>{buttons}</div>
    </li>
  )
}

export function AccessChip({ access }: { access: Access }) {
  const w = useText(workerText)
  return access === 'write' ? <Chip tone="amber">{w.write}</Chip> : <Chip>{w.readOnly}</Chip>
}
