import { ERROR_STATUS, type ErrorCode } from '../../src-host/contract/errors.ts'
import type { Command, Feature, Query } from '../../src-host/engine/types.ts'
import { blocks, code, fields, page, table } from './markdown.ts'
import { hasTool, toolLink } from './tools.ts'

const INTRODUCTION = `Squad's routes are under \`/plugin/squad/\` on DSH's own port, and act as the person.

\`\`\`sh
curl http://127.0.0.1:3180/plugin/squad/board?status=running
curl http://127.0.0.1:3180/plugin/squad/commands/task_create \\
  -H 'Content-Type: application/json' -d '{"tasks": [{"title": "Fix the login test"}]}'
\`\`\`

- \`?squad=<name>\` chooses the squad. It can be left out while there is only one.
- A request must pass the same check as one to DSH's own API. On DSH 0.1.0-rc.8 that means a loopback or trusted \`Host\`, no foreign \`Origin\` and no \`Sec-Fetch-Site: cross-site\`. That version has no login, so any local process can call both.
- Reads never run a model. Times are milliseconds since the epoch. The types of the answers are in [src-host/contract](../src-host/contract).`

const FIXED_READS = `### GET health

\`{ok, problems, version, build, runtime, read_only, banner}\`. It answers even when the database can't be opened, and then says why.

### GET assets/panel.js

The panel's script, revalidated by \`ETag\`. \`data.js\` beside it loads with it, and \`rest.js\` just after. \`canvas.js\`, \`markdown.js\` and \`prism.js\` load when a plan's canvas, Markdown or a diff is first shown.

### GET events

Server-sent events for every squad, or for the one in \`?squad=\`. Each event's \`data\` is JSON with a \`type\`:

| Type | Fields | Meaning |
| --- | --- | --- |
| \`hello\` | \`seq\`, \`resumed\`, \`open_asks\` | First on every connection. Unless \`resumed\`, read everything again. |
| \`change\` | \`seq\`, \`squad\`, \`events\`, \`cards\`, \`open_asks\`, \`new_ask\` | What was saved, and the cards it touched as they are now. \`cards\` is null past 50. |
| \`activity\` | \`squad\`, \`worker\`, \`activity\` | What a worker is doing this second. Not replayed. |
| \`stale\` | \`squad\` | Something that is not stored has changed. Read the squad again, or for null the routes that span all squads. |
| \`chat\` | \`session\` | A chat has changed since it was last read. Not sent with \`?squad=\`. |

To resume, send the last \`seq\` as \`Last-Event-ID\` or \`?after=\`. A gap of up to 10,000 events is replayed. An idle stream carries one comment every 15 seconds.`

const COMMANDS =
  'The body is a JSON object, sent with `Content-Type: application/json`. A command is one transaction, saved before the answer is sent.'

const ERRORS: Record<ErrorCode, string> = {
  invalid_input: 'A field is missing, unknown or malformed. The message names it.',
  forbidden: 'The request failed the check above, or the command is not for the person.',
  not_found: 'No such route, command, squad, task, worker or ask.',
  conflict: 'The present state does not allow it.',
  stale_revision: 'The task has changed since `expected_revision`.',
  stale_attempt: 'The attempt that the call belongs to is over.',
  too_large: 'The body is past the [limit](configuration.md#limits).',
  not_json: 'The `Content-Type` is not `application/json`.',
  limit_reached: 'It would take the squad past a limit.',
  read_only: 'Another DSH on the same home is the writer.',
  internal: "A fault in Squad. The details are in DSH's log.",
  unavailable: 'Squad is restarting, or could not open its database.',
  storage_failed: 'The database could not be written, usually because the disk is full.',
}

function read({ path, description, input }: Pick<Query, 'path' | 'description' | 'input'>): string {
  return blocks(`### GET ${path}`, description, fields(input))
}

function write(command: Command): string {
  const body = hasTool(command)
    ? [`The same as ${toolLink(command, 'tools.md')}.`]
    : [command.description, fields(command.input)]
  return blocks(`### POST commands/${command.name}`, ...body)
}

export function routesPage(features: readonly Feature[]): string {
  const queries = features.flatMap((feature) => [...(feature.globalQueries ?? []), ...(feature.queries ?? [])])
  const commands = features
    .flatMap((feature) => feature.commands ?? [])
    .filter(({ callers }) => callers.includes('person'))
  const globalCommands = features
    .flatMap((feature) => feature.globalCommands ?? [])
    .map(({ name, description, input }) => blocks(`### POST commands/${name}`, description, fields(input)))
  const errors = Object.entries(ERROR_STATUS).map(([name, status]) => [
    code(name),
    String(status),
    ERRORS[name as ErrorCode],
  ])
  return page(
    'Routes',
    INTRODUCTION,
    blocks('## Reads', FIXED_READS, ...queries.map(read)),
    blocks('## Commands', COMMANDS, ...commands.map(write), ...globalCommands),
    blocks('## Errors', 'A refusal is `{error: {code, message}}`.', table(['Code', 'Status', 'Cause'], errors)),
  )
}
