import type { Engine } from '../engine/engine.ts'
import { execute } from '../engine/execute.ts'
import { start } from '../orchestrator/start.ts'
import { findSquad, squadNamed } from '../roster/squads.ts'

/** `/squad` is `start`, as the person. One word is a name; more, unless they name a squad, are the objective. */
export function slashCommand(engine: Engine) {
  return {
    name: 'squad',
    description: 'Make this chat the orchestrator of a squad',
    hint: '[name or objective]',
    async run(session_id: string, text: string): Promise<string> {
      const isName = !/\s/.test(text) || findSquad(engine, text) !== undefined
      const input = { session_id, ...(text && { [isName ? 'name' : 'objective']: text }) }
      const { squadId } = await execute(engine, start, {
        caller: { kind: 'person' },
        input,
        squadId: () => squadNamed(engine, undefined),
      })
      await engine.saved()
      return `This chat now orchestrates the squad "${engine.view(squadId).squad.name}". Tell it what you want done.`
    },
  }
}
