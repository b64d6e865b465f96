import type { z } from 'zod'
import type { Command, Feature, GlobalCommand, GlobalQuery, Query } from './types.ts'

// These only steer type inference, so that the panel's types follow from the definitions.

export const defineCommand = <const Name extends string, Input extends z.ZodType, Output>(
  command: Command<Name, Input, Output>,
) => command

export const defineQuery = <Input extends z.ZodType>(query: Query<Input>) => query

export const defineGlobalQuery = <Input extends z.ZodType>(query: GlobalQuery<Input>) => query

export const defineGlobalCommand = <Input extends z.ZodType>(command: GlobalCommand<Input>) => command

export const defineFeature = <const Commands extends readonly Command[] = []>(
  feature: Omit<Feature, 'commands'> & { commands?: Commands },
) => feature
