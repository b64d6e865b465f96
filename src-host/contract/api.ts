import type { z } from 'zod'
import type { Command } from '../engine/types.ts'
import type { FEATURES } from '../features.ts'

type Definition = NonNullable<(typeof FEATURES)[number]['commands']>[number]
type Named<Name> = Extract<Definition, { name: Name }>

export type CommandName = Definition['name']
export type CommandInput<Name extends CommandName> = z.input<Named<Name>['input']>
export type CommandOutput<Name extends CommandName> =
  Named<Name> extends Command<string, z.ZodType, infer Output> ? Output : never
