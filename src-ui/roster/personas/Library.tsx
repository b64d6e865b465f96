import { Copy, Eye, Pencil, Plus } from 'lucide-react'
import type { PersonaDetail, PersonaSummary } from '../../../src-host/contract/personas.ts'
import { usePersonas } from '../../api/queries.ts'
import { showDialog } from '../../shell/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { modelName } from '../../ui/format.ts'
import { Chip } from '../../ui/marks.tsx'
import { MenuItem } from '../../ui/Menu.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { useDescription } from '../../workers/setup-fields.tsx'
import { ImportButton } from './files.tsx'
import { ImportPersonasDialog } from './import-dialogs.tsx'
import { useLoadedDialog } from './loaded-dialog.ts'
import { text } from './locales.ts'
import { PersonaDialog } from './persona-dialogs.tsx'
import css from './personas.module.css'
import { PreviewDialog } from './PreviewDialog.tsx'
import { AccessChip, Tile } from './Tile.tsx'

export function LibraryTools() {
  const t = useText(text)
  return (
    <>
      <ImportButton
        multiple
        accept=".md,.markdown,.txt"
        onRead={(files) => showDialog(<ImportPersonasDialog files={files} />)}
      />
      <Button variant="primary" icon={Plus} onClick={() => showDialog(<PersonaDialog />)}>
        {t.newPersona}
      </Button>
    </>
  )
}

export function Library() {
  return (
    <Loaded query={usePersonas()}>
      {(personas) => (
        <ul className={css.tiles}>
          {personas.map((persona) => (
            <PersonaTile key={persona.name} persona={persona} />
          ))}
        </ul>
      )}
    </Loaded>
  )
}

function PersonaTile({ persona }: { persona: PersonaSummary }) {
  const t = useText(text)
  const description = useDescription()(persona)
  const showLoaded = useLoadedDialog()
  const { name, built_in: builtIn, access, tools, model, preset, workers } = persona
  const edit = () => showLoaded('persona', name, (whole: PersonaDetail) => <PersonaDialog editing={whole} />)
  const copy = () =>
    showLoaded('persona', name, (whole: PersonaDetail) => (
      <PersonaDialog copying={{ ...whole, name: t.copyOf(name) }} />
    ))
  return (
    <Tile
      what="persona"
      name={name}
      builtIn={builtIn}
      menu={
        <MenuItem icon={Copy} onSelect={copy}>
          {t.copy}
        </MenuItem>
      }
      buttons={
        <>
          <Button icon={builtIn ? Copy : Pencil} onClick={builtIn ? copy : edit}>
            {builtIn ? t.copy : t.edit}
          </Button>
          <Button variant="ghost" icon={Eye} onClick={() => showDialog(<PreviewDialog of="persona" name={name} />)}>
            {t.preview}
          </Button>
        </>
      }
    >
      {description && (
        <p className={css.description} title={description}>
          {description}
        </p>
      )}
      <div className={css.chips}>
        <AccessChip access={access} />
        {tools && <Chip>{t.toolCount(tools.length)}</Chip>}
        {model && <Chip>{modelName(model)}</Chip>}
        {preset && <Chip>{preset}</Chip>}
        {workers > 0 && <Chip tone="blue">{t.workerCount(workers)}</Chip>}
      </div>
    </Tile>
  )
}
