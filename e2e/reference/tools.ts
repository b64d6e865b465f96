import type { Command, Feature } from '../../src-host/engine/types.ts'
import { blocks, code, fields, page } from './markdown.ts'

const SESSIONS = { chat: 'An ordinary chat', orchestrator: 'The orchestrator', worker: 'A worker' } as const

const INTRODUCTION = `What Squad adds to a model's tools. The descriptions are the ones that the model reads.

- The caller is always the session that made the call, never an argument.
- Each call is one transaction: a refused call changes nothing, and its error says what to do next.
- A step may hold any number of calls. They take effect in order, so a task may name a worker spawned earlier in the step.
- An id may be a number or a string. A field set to \`null\` counts as left out; an unknown field is refused.
- Sizes are bounded by the [limits](configuration.md#limits).`

export const hasTool = (command: Command) => command.callers.some((caller) => caller !== 'person')

export const toolLink = ({ name }: Command, file = '') => `[${code(`squad_${name}`)}](${file}#squad_${name})`

function section(command: Command): string {
  const notes = [
    `Callers: ${command.callers.join(', ')}.`,
    command.exclusive && 'It does not overlap other calls of its step.',
    command.personOnly?.length && `Only the person, by route, can pass ${command.personOnly.map(code).join(', ')}.`,
    command.unlisted?.length && `Accepted, but not in the model's schema: ${command.unlisted.map(code).join(', ')}.`,
  ]
  const variant = command.forOrchestrator && `The orchestrator reads instead: ${command.forOrchestrator.description}`
  return blocks(
    `## squad_${command.name}`,
    command.description,
    variant,
    notes.filter(Boolean).join(' '),
    fields(command.input),
  )
}

export function toolsPage(features: readonly Feature[]): string {
  const commands = features.flatMap((feature) => feature.commands ?? []).filter(hasTool)
  const overview = Object.entries(SESSIONS).map(([kind, label]) => {
    const own = commands.filter(({ callers }) => callers.some((caller) => caller === kind))
    return `**${label}:** ${own.map((command) => toolLink(command)).join(', ')}`
  })
  return page('Tools', INTRODUCTION, ...overview, ...commands.map(section))
}
