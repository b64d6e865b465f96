import { useQuery } from '@tanstack/react-query'
import { Play, Save, UsersRound } from 'lucide-react'
import { useState } from 'react'
import { LIMITS } from '../../../src-host/contract/limits.ts'
import type { TeamSummary } from '../../../src-host/contract/personas.ts'
import { useCommand } from '../../api/commands.ts'
import { routeQuery, useSquad } from '../../api/queries.ts'
import { closeDialog, showDialog } from '../../shell/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { FormDialog } from '../../ui/dialogs.tsx'
import { Field, Input } from '../../ui/fields.tsx'
import { Empty, Loaded, Notice } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { toast, useAction } from '../../ui/toasts.tsx'
import { text as workerText } from '../../workers/locales.ts'
import { ProjectField, useProjects } from '../../workers/ProjectField.tsx'
import { ImportButton } from './files.tsx'
import { ImportTeamDialog } from './import-dialogs.tsx'
import { text } from './locales.ts'
import css from './personas.module.css'
import { TeamMembers } from './TeamMembers.tsx'
import { Tile } from './Tile.tsx'

const useTeams = () => useQuery(routeQuery<{ items: TeamSummary[] }>('teams', null))

export function TeamTools() {
  const t = useText(text)
  const { workers } = useSquad()
  return (
    <>
      <ImportButton accept=".json" onRead={([file]) => file && showDialog(<ImportTeamDialog text={file.text} />)} />
      <Button icon={Save} disabled={workers === 0} onClick={() => showDialog(<SaveDialog />)}>
        {t.saveTeam}
      </Button>
    </>
  )
}

export function Teams({ onStarted }: { onStarted: () => void }) {
  const t = useText(text)
  const { project } = useSquad()
  const start = useAction('team_start')
  function started({ skipped }: { skipped: string[] }): void {
    if (skipped.length > 0) toast(t.skipped, skipped.join(', '))
    onStarted()
  }
  function begin({ name, workers }: TeamSummary): void {
    const needsFolder = project === null && workers.some((worker) => worker.project === null)
    if (needsFolder) showDialog(<StartDialog name={name} onStarted={started} />)
    else start.mutate({ name }, { onSuccess: started })
  }
  return (
    <Loaded query={useTeams()}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={UsersRound} title={t.noTeams} hint={t.noTeamsHint} />
        ) : (
          <ul className={css.tiles}>
            {items.map((team) => (
              <Tile
                key={team.name}
                what="team"
                name={team.name}
                buttons={
                  <Button icon={Play} onClick={() => start.isPending || begin(team)}>
                    {t.start}
                  </Button>
                }
              >
                <TeamMembers workers={team.workers} />
              </Tile>
            ))}
          </ul>
        )
      }
    </Loaded>
  )
}

function SaveDialog() {
  const t = useText(text)
  const w = useText(workerText)
  const save = useCommand('team_save')
  const [name, setName] = useState(useSquad().name)
  const replace = useTeams().data?.items.some((team) => team.name.toLowerCase() === name.trim().toLowerCase())
  return (
    <FormDialog
      title={t.saveTeam}
      description={t.saveTeamHint}
      submitLabel={replace ? t.replace : undefined}
      command={save}
      onSubmit={() => save.mutate({ name, replace }, { onSuccess: closeDialog })}
      onClose={closeDialog}
    >
      <Field label={w.name}>
        <Input required maxLength={LIMITS.nameCharacters} value={name} onChange={setName} />
      </Field>
      {replace && <Notice tone="amber">{t.replaceHint}</Notice>}
    </FormDialog>
  )
}

function StartDialog({ name, onStarted }: { name: string; onStarted: (result: { skipped: string[] }) => void }) {
  const t = useText(text)
  const start = useCommand('team_start')
  const [likeliest = ''] = useProjects()
  const [chosen, setChosen] = useState<string>()
  const project = chosen ?? likeliest
  return (
    <FormDialog
      title={t.startTitle(name)}
      submitLabel={t.start}
      command={start}
      onSubmit={() => start.mutate({ name, project }, { onSuccess: (result) => (closeDialog(), onStarted(result)) })}
      onClose={closeDialog}
    >
      <ProjectField value={project} onChange={setChosen} />
    </FormDialog>
  )
}
