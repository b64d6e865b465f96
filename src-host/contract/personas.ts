import { z } from 'zod'
import * as input from './inputs.ts'
import { PERSONA_LIMITS } from './limits.ts'
import type { Access } from './squad.ts'

/** A name that ends in `*` stands for every tool that starts that way. */
export const ToolList = input.listOf(input.line(200), PERSONA_LIMITS.tools)

export const Persona = z.strictObject({
  name: input.name,
  description: input.line(PERSONA_LIMITS.descriptionCharacters).nullable().default(null),
  prompt: input.requiredText,
  report: input.longText.max(PERSONA_LIMITS.reportCharacters).default('').describe('What each report must contain'),
  access: z.enum(['read-only', 'write']).default('read-only'),
  tools: ToolList.nullable().default(null).describe('Null for the usual tools of its access'),
  model: input.line(200).nullable().default(null),
  preset: input.line(200).nullable().default(null),
})
export type Persona = z.output<typeof Persona>

/** The persona's part of a worker's system prompt. */
export function personaText({ prompt, report }: Pick<Persona, 'prompt' | 'report'>): string {
  return report.trim() ? `${prompt}\n\nThe summary of each squad_report must give:\n${report}` : prompt
}

export interface PersonaSummary extends Omit<Persona, 'prompt' | 'report'> {
  /** Squad's own, which can be copied but not changed. */
  built_in: boolean
  revision: number
  /** How many open workers follow it, over all squads. */
  workers: number
}

export type PersonaDetail = Persona & PersonaSummary

/** What the person can change about a worker. */
export interface WorkerSetup {
  /** A library persona's name, or the worker's own text. */
  persona: string | null
  from_library: boolean
  /** As it was given, whatever keeps the worker read-only for now. */
  access: Access
  tools: string[] | null
  model: string
  preset: string | null
}

export interface RequestPreview {
  system: string
  tools: { name: string; description: string; parameters: Record<string, unknown> }[]
}

/** Something in an imported file that does not carry over as it is. */
export interface ImportNote {
  code:
    | 'unknown_tools'
    | 'withheld_tools'
    | 'unknown_model'
    | 'unknown_preset'
    | 'ignored_fields'
    | 'renamed'
    | 'already_saved'
    | 'missing_folder'
    | 'garbled_lines'
  names: string[]
}

export interface ImportedPersona {
  file: string
  /** Why the file can't be read. Nothing is imported from it. */
  error: string | null
  persona: Omit<Persona, 'prompt' | 'report'> | null
  /** Whether the file asks to change files, which takes `allow_write`. */
  wants_write: boolean
  notes: ImportNote[]
}

export interface Delegation {
  planner_mode: boolean
  /** Levels below the orchestrator: a worker is 1, and its subagent 2. */
  depth: number
}

export interface TeamSummary {
  name: string
  /** A null project is the folder of the squad that starts the team. */
  workers: { name: string; project: string | null; persona: string | null; access: Access }[]
  /** By the part of Squad that they belong to. */
  limits: Record<string, unknown>
}
