import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useId, useState, type ReactNode } from 'react'
import type { CommandInput, CommandOutput } from '../../../src-host/contract/api.ts'
import type { ImportNote } from '../../../src-host/contract/personas.ts'
import { post, useCommand } from '../../api/commands.ts'
import { useSquadName } from '../../api/queries.ts'
import { closeDialog } from '../../shell/navigation.ts'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { Verbatim } from '../../ui/marks.tsx'
import { Loaded, Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import type { TextFile } from './files.tsx'
import { text } from './locales.ts'
import css from './personas.module.css'
import { TeamMembers } from './TeamMembers.tsx'
import { AccessChip } from './Tile.tsx'

interface ImportProps<Name extends 'persona_import' | 'team_import'> {
  name: Name
  input: CommandInput<Name>
  title: string
  wantsWrite: (preview: CommandOutput<Name>) => boolean
  children: (preview: CommandOutput<Name>) => ReactNode
}

function ImportDialog<Name extends 'persona_import' | 'team_import'>(props: ImportProps<Name>) {
  const { name, title, wantsWrite, children } = props
  const t = useText(text)
  const squad = useSquadName()
  const command = useCommand(name)
  const [allowWrite, setAllowWrite] = useState(false)
  const input = Object.assign({}, props.input, { allow_write: allowWrite })
  // The key names no squad, so that a change in the squad doesn't ask for the preview again.
  const preview = useQuery({
    queryKey: [name, useId(), allowWrite],
    queryFn: () => post<CommandOutput<Name>>(name, { ...input, preview: true }, squad),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  return (
    <FormDialog
      wide
      title={title}
      description={t.importHint}
      submitLabel={t.import}
      command={command}
      onSubmit={preview.data && (() => command.mutate(input, { onSuccess: closeDialog }))}
      onClose={closeDialog}
    >
      <Loaded query={preview}>
        {(data) => (
          <>
            {wantsWrite(data) && <Checkbox label={t.allowWrite} checked={allowWrite} onChange={setAllowWrite} />}
            {children(data)}
          </>
        )}
      </Loaded>
    </FormDialog>
  )
}

function Notes({ notes }: { notes: ImportNote[] }) {
  const t = useText(text)
  return notes.map(({ code, names }) => (
    <p key={code} className={css.note}>
      {t.notes[code]} <code>{names.join(', ')}</code>
    </p>
  ))
}

export function ImportPersonasDialog({ files }: { files: TextFile[] }) {
  const t = useText(text)
  return (
    <ImportDialog
      name="persona_import"
      input={{ files }}
      title={t.importPersonas}
      wantsWrite={({ items }) => items.some((item) => item.wants_write)}
    >
      {({ items }) => (
        <ul tabIndex={0} className={css.imported}>
          {items.map(({ file, persona, error, notes }, index) => (
            <li key={index} aria-label={file}>
              <div className={css.heading}>
                <h3>{persona?.name ?? file}</h3>
                {persona && <small>{file}</small>}
                {persona && <AccessChip access={persona.access} />}
              </div>
              {persona?.description && <p className={css.description}>{persona.description}</p>}
              {error && <Notice tone="red">{t.leftOut(error)}</Notice>}
              <Notes notes={notes} />
            </li>
          ))}
        </ul>
      )}
    </ImportDialog>
  )
}

export function ImportTeamDialog({ text: file }: { text: string }) {
  const t = useText(text)
  const [allowLimits, setAllowLimits] = useState(false)
  return (
    <ImportDialog
      name="team_import"
      input={{ text: file, allow_limits: allowLimits }}
      title={t.importTeam}
      wantsWrite={(data) => data.wants_write}
    >
      {({ team, notes }) => (
        <div className={css.importedTeam}>
          <h3>{team.name}</h3>
          <TeamMembers wholePaths workers={team.workers} />
          <Notes notes={notes} />
          {Object.keys(team.limits).length > 0 && (
            <Checkbox label={t.allowLimits} checked={allowLimits} onChange={setAllowLimits} />
          )}
          {allowLimits && <Verbatim>{JSON.stringify(team.limits, null, 2)}</Verbatim>}
        </div>
      )}
    </ImportDialog>
  )
}
