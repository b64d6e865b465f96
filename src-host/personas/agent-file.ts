import { SquadError } from '../contract/errors.ts'
import { PERSONA_LIMITS } from '../contract/limits.ts'
import { Persona } from '../contract/personas.ts'
import { isAmong, keepsTool } from '../contract/tool-policy.ts'
import { parseInput } from '../engine/execute.ts'
import { oneLine } from '../engine/text.ts'
import { readMarkdown } from './markdown.ts'

/** Claude Code's tools, in lower case, and what DSH calls them. */
const CLAUDE_TOOLS = new Map(
  Object.entries({
    read: 'read',
    notebookread: 'read',
    write: 'write',
    edit: 'edit',
    multiedit: 'edit',
    notebookedit: 'edit',
    bash: 'bash',
    powershell: 'pwsh',
    bashoutput: 'job_output',
    killbash: 'job_kill',
    killshell: 'job_kill',
    glob: 'glob',
    ls: 'glob',
    grep: 'grep',
    websearch: 'web_search',
    webfetch: 'web_fetch',
    task: 'subagent',
    agent: 'subagent',
    todowrite: 'todo_write',
    skill: 'skill',
  }),
)

const READ_FIELDS = [
  'name',
  'description',
  'report',
  'access',
  'tools',
  'allowedtools',
  'disallowedtools',
  'model',
  'preset',
]
const EVERY_TOOL = /^(\*|all|all tools)$/i

export interface AgentFile {
  /** With the access that the file asks for. */
  persona: Persona
  ignored: string[]
}

/** Reads one of Squad's persona files or Claude Code's agent files. `available` are the tools that this DSH has. */
export function readAgentFile(file: { name: string; text: string }, available: readonly string[]): AgentFile {
  const { fields, body } = readMarkdown(file.text)
  const text = (field: string) => {
    const value = fields.get(field)?.value ?? ''
    if (typeof value === 'string') return value
    throw new SquadError('invalid_input', `Its "${field}" must be text, not a list or a table.`)
  }
  if (!body) throw new SquadError('invalid_input', 'It has no instructions. Write them below the front matter.')

  // DSH can't forbid part of a tool, so a rule against part of one takes the whole tool away.
  const rules = fields.get('disallowedtools')?.value || []
  const denied = (toolNames(rules, 'disallowedTools') ?? ['*']).map((rule) => dshName(rule.replace(/\(.*/s, '')))
  const named = toolNames((fields.get('tools') ?? fields.get('allowedtools'))?.value, 'tools')
  const usual = available.filter((tool) => keepsTool('write', null, tool))
  const tools = denied.length > 0 ? (named ?? usual).filter((tool) => !isAmong(denied, tool)) : named
  const writes = !tools || ['write', 'edit', 'bash', 'pwsh'].some((tool) => isAmong(tools, tool))
  const plansOnly = text('permissionmode').trim() === 'plan'
  const model = text('model').trim()
  const persona = parseInput(Persona, {
    name: text('name').trim() || file.name.replace(/^.*[\\/]/, '').replace(/\.(md|markdown|txt)$/i, ''),
    description: oneLine(firstParagraph(text('description')), PERSONA_LIMITS.descriptionCharacters) || null,
    prompt: body,
    report: text('report'),
    access: text('access').trim().toLowerCase() || (writes && !plansOnly ? 'write' : 'read-only'),
    tools,
    model: model === '' || model.toLowerCase() === 'inherit' ? null : model,
    preset: text('preset').trim() || null,
  })
  const isRead = (field: string) => READ_FIELDS.includes(field) || (field === 'permissionmode' && plansOnly)
  return { persona, ignored: [...fields].filter(([field]) => !isRead(field)).map(([, { name }]) => name) }
}

/** Claude Code's descriptions go on with pages of examples. */
const firstParagraph = (description: string) => description.split(/\\n|\n\n|Examples?:|<example>/, 1)[0] ?? ''

/** Null stands for every tool. A rule such as `Bash(git diff:*)` stays whole, since the bare tool would allow more. */
function toolNames(value: unknown, field: string): string[] | null {
  if (value === undefined || value === null || value === '') return null
  const isSwitches = typeof value === 'object' && !Array.isArray(value)
  const items = isSwitches
    ? Object.entries(value).flatMap(([name, on]) => (on === 'true' ? [name] : []))
    : [value].flat()
  if (!items.every((item) => typeof item === 'string'))
    throw new SquadError('invalid_input', `Its "${field}" must be a list of names, such as "Read, Grep".`)
  if (items.some((item) => EVERY_TOOL.test(item.trim()))) return null
  const names = items.flatMap((item) => item.match(/[^\s,;，、()[\]"'“”‘’]+(?:\([^()]*\))?/g) ?? [])
  return [...new Set(names.map(dshName))]
}

const dshName = (name: string) => CLAUDE_TOOLS.get(name.toLowerCase()) ?? wholeServer(name)

/** Claude Code lets `mcp__server` stand for all of a server's tools. */
const wholeServer = (name: string) => (/^mcp__(?!.*(__|\*))/.test(name) ? `${name}__*` : name)
