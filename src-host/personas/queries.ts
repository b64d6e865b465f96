import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import type { RequestPreview, TeamSummary } from '../contract/personas.ts'
import { defineGlobalQuery, defineQuery } from '../engine/define.ts'
import { download } from '../engine/downloads.ts'
import type { View } from '../engine/types.ts'
import { workerSettings } from '../roster/spawn.ts'
import { folderOf, getWorker, personaOf } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { describeRole } from '../tools/roles.ts'
import { definitionOf, getPersona, listPersonas } from './library.ts'
import { toMarkdown } from './markdown.ts'
import { getTeam } from './teams.ts'

const Named = z.strictObject({ name: input.name })

export const LIBRARY_QUERIES = [
  defineGlobalQuery({
    path: 'personas',
    description: 'The library, without its long texts: `{items}`.',
    input: z.strictObject({}),
    run: (core) => ({ items: listPersonas(core) }),
  }),
  defineGlobalQuery({
    path: 'persona',
    description: 'One whole persona.',
    input: Named,
    run: (core, { name }) => getPersona(core, name),
  }),
  defineGlobalQuery({
    path: 'persona.md',
    description: 'One persona as markdown with front matter.',
    input: Named,
    run: (core, { name }) =>
      download(`${name}.md`, 'text/markdown', [toMarkdown(definitionOf(getPersona(core, name)))]),
  }),
  defineGlobalQuery({
    path: 'teams',
    description: 'The team templates: `{items}`.',
    input: z.strictObject({}),
    run: ({ db }) => ({
      items: db
        .column<string>('SELECT summary FROM teams ORDER BY name')
        .map((json) => JSON.parse(json) as TeamSummary),
    }),
  }),
  defineGlobalQuery({
    path: 'team.json',
    description: 'One template as a file for `team_import`.',
    input: Named,
    run: (core, { name }) =>
      download(`${name}.json`, 'application/json', [JSON.stringify(getTeam(core, name), null, 2), '\n']),
  }),
]

function preview(view: View, worker: Worker, persona: string | null): Promise<RequestPreview> {
  const { preset, provider, model, session_id: session } = worker
  const role = describeRole(view, worker, persona)
  return view.host.preview({ session: session || undefined, role, folder: folderOf(worker), preset, provider, model })
}

export const PREVIEW_QUERIES = [
  defineQuery({
    path: 'worker-preview',
    description: "The `{system, tools}` of a worker's next request.",
    input: Named,
    run(view, { name }) {
      const worker = getWorker(view, name)
      return preview(view, worker, personaOf(view, worker))
    },
  }),
  defineQuery({
    path: 'persona-preview',
    description: "The `{system, tools}` that a worker with the persona's name would get in the orchestrator's folder.",
    input: Named,
    run(view, draft) {
      const { name } = getPersona(view, draft.name)
      const { persona, ...settings } = workerSettings(view, { persona: name })
      const worker: Worker = {
        ...settings,
        id: 0,
        squad_id: view.squad.id,
        name,
        project: view.squad.project ?? '<folder>',
        folder: null,
        session_id: '',
        state: 'ready',
        has_history: 0,
        paused_by: null,
        created_by: 'person',
        closed_at: null,
      }
      return preview(view, worker, persona)
    },
  }),
]
