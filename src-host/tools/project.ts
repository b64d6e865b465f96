import { askUserQuestion } from '../asks/questions.ts'
import { SquadError } from '../contract/errors.ts'
import type { Tool } from '../dsh/host.ts'
import type { Engine } from '../engine/engine.ts'
import { ownTurn } from '../engine/event-loop.ts'
import { execute } from '../engine/execute.ts'
import type { Command } from '../engine/types.ts'
import { callerOf } from '../roster/members.ts'
import { mendArguments } from './arguments.ts'
import { schemaOf, toolSchemaOf } from './schema.ts'

type ToolUser = 'chat' | 'orchestrator' | 'worker'

const UNEXPECTED =
  'Squad hit an unexpected error, which is in the DSH log. Check whether the call took effect before you repeat it; if it fails again, tell the person.'

const projected = new WeakMap<Engine, Partial<Record<ToolUser, Tool[]>> & { question?: Tool }>()

function projectedBy(engine: Engine) {
  const tools = projected.get(engine) ?? {}
  projected.set(engine, tools)
  return tools
}

/** One tool for each command that this kind of session may call. The list never changes, which keeps prompts cached. */
export function toolsFor(engine: Engine, kind: ToolUser): Tool[] {
  return (projectedBy(engine)[kind] ??= engine
    .parts('commands')
    .filter((command) => command.callers.includes(kind))
    .map((command) => toTool(engine, command, kind === 'orchestrator' ? command.forOrchestrator : undefined)))
}

/** Working out the schemas takes some 30 ms, which would otherwise hold up the first squad. */
export async function prepareTools(engine: Engine): Promise<void> {
  for (const kind of ['chat', 'orchestrator', 'worker'] as const) {
    await ownTurn()
    toolsFor(engine, kind)
  }
}

/** Takes the place, and so the name, of DSH's own tool for asking the person. */
export function questionTool(engine: Engine): Tool {
  return (projectedBy(engine).question ??= { ...toTool(engine, askUserQuestion), name: askUserQuestion.name })
}

function toTool(engine: Engine, command: Command, shorter?: Command['forOrchestrator']): Tool {
  const schema = schemaOf(command.input)
  const mend = (args: unknown) => mendArguments(args, schema)
  return {
    name: `squad_${command.name}`,
    description: (shorter ?? command).description,
    parameters: toolSchemaOf(command, shorter?.omit),
    exclusive: command.exclusive ?? false,
    async run(args, call) {
      try {
        // Nothing is awaited before this, so a step's calls keep their order, and one may name what an earlier one made.
        const request = { ...callerOf(engine, call), input: args ?? {}, mend }
        const { output, squadId } = await execute(engine, command, request)
        const text = command.render ? command.render(output, engine.view(squadId)) : JSON.stringify(output ?? {})
        await engine.saved()
        return text
      } catch (error) {
        if (error instanceof SquadError || error === call.signal.reason) throw error
        engine.report(error)
        throw new SquadError('internal', UNEXPECTED)
      }
    },
  }
}
