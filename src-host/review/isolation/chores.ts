import { z } from 'zod'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { defineCommand } from '../../engine/define.ts'
import { messageOf } from '../../engine/text.ts'
import type { Effect, Tx, View } from '../../engine/types.ts'
import { enqueue, hasRowIn } from '../../engine/writes.ts'
import { resolveProject } from '../../roster/projects.ts'
import { whileWanted } from '../rounds.ts'
import { rulesOf, saveRules } from '../rules.ts'
import { openRepository, type Repository } from './repository.ts'

/** Git work that only the person may ask for. It goes through the outbox, so it ends even after a crash, and the command waits for it. */
export function defineChore<const Name extends string>(
  name: Name,
  description: string,
  work: (view: View, repository: Repository, signal: AbortSignal) => Promise<string>,
) {
  const effect: Effect<{ project: string }> = {
    kind: name,
    async run(view, row) {
      const { project } = row.payload
      const outcome = await openRepository(view, project)
        .then((repository) => whileWanted(view, row, (signal) => work(view, repository, signal)))
        .then(
          (message) => ({ refused: false, message }),
          (error: unknown) => ({ refused: true, message: messageOf(error) }),
        )
      return (tx) => saveRules(tx, project, { outcome })
    },
  }
  const command = defineCommand({
    name,
    description,
    callers: ['person'],
    input: z.strictObject({ project: input.folder }),
    async before(view, named) {
      const { core, squad } = view
      const project = resolveProject(view, named.project)
      const lane = `chore:${squad.id}:${project}`
      const isIdle = () => !hasRowIn(view, lane)
      if (!rulesOf(view, project).repository) throw new SquadError('conflict', `${project} has never been isolated.`)
      const start = (tx: Tx) => {
        if (!isIdle())
          throw new SquadError('conflict', 'A merge or clean-up is under way there. Try again in a moment.')
        enqueue(tx, effect, { project }, { lane })
      }
      await core.whenFree(() => core.transact(squad.id, start))
      await core.until(isIdle)
    },
    run(tx, named) {
      const { refused, message = '' } = rulesOf(tx, resolveProject(tx, named.project)).outcome ?? {}
      if (refused) throw new SquadError('conflict', message)
      return { message }
    },
  })
  return { effect, command }
}
