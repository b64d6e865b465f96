import { completeTask } from '../../board/actions.ts'
import { listed } from '../../engine/text.ts'
import type { Submission, Tx } from '../../engine/types.ts'
import type { Task } from '../../store/rows.ts'
import { outcomeOf } from '../checks/evidence.ts'
import { afterFailure, couldNotCheck } from '../checks/failures.ts'
import { dossierOf, saveDossier, type Dossier } from '../dossier.ts'
import { commitTree, mergeTree, stillMarked, treeOf } from '../git/trees.ts'
import { enterStage, sendBack } from '../pipeline.ts'
import { roundEffect } from '../rounds.ts'
import { checksFor } from '../rules.ts'
import { onBench, resetBench } from './bench.ts'
import { commitWork, messageFor } from './checkouts.ts'
import { openRepository } from './repository.ts'

/** Whether the evidence is that of an earlier try to land, which failed. */
const hasSetback = ({ standing }: Dossier) => standing === 'failed' || standing === 'not_run'

function finish(tx: Tx, task: Task, head: string, changes: Partial<Dossier>): void {
  const dossier = dossierOf(tx, task.id)
  const branch = { ...(dossier.branch as NonNullable<Dossier['branch']>), unmerged: false }
  tx.db.run('REPLACE INTO landed_branches VALUES (?, ?, ?, ?)', tx.squad.id, task.project, branch.name, head)
  // What was merged is the commit that was checked, whatever has happened to the files since.
  const standing = dossier.standing === 'stale' ? 'passed' : dossier.standing
  enterStage(tx, task, null, {
    standing,
    ...(hasSetback(dossier) && { standing: null, evidence: null }),
    ...changes,
    branch,
    conflicts: [],
  })
  completeTask(tx, task, dossier.submission as Submission)
}

/** Adds one commit to the squad branch, so that nothing from a rejected round reaches the person's history. */
export const landWork = roundEffect({
  kind: 'land_work',
  async run(view, task, signal) {
    const dossier = dossierOf(view, task.id)
    const repository = await openRepository(view, task.project)
    const { git } = repository
    const head = dossier.head ?? (await commitWork(view, repository, task))
    const tip = await repository.squadTip()
    const { tree, conflicts: found } = await mergeTree(git, head, tip)
    // Work that the person declared done may still hold the markers of an earlier conflict.
    const conflicts = [...new Set([...found, ...(await stillMarked(git, head, dossier.conflicts))])]
    if (conflicts.length > 0) {
      const why = `It conflicts with work that was accepted meanwhile, in ${listed(conflicts, 40)}.`
      return (tx, current) => sendBack(tx, current, why, { standing: null })
    }
    // This is also where a merge ends that a crash cut off after the branch had moved.
    if (tree === (await treeOf(git, tip))) return (tx, current) => finish(tx, current, head, {})

    const [parents, ownTree] = await Promise.all([git(['rev-parse', `${head}^@`]), treeOf(git, head)])
    const commit = parents === tip ? head : await commitTree(git, tree, [tip], messageFor(view, task))
    const isProven = tree === ownTree && !hasSetback(dossier)
    const isChecked = isProven || dossier.standing === 'overridden' || dossier.head === null
    const runs = await onBench(view, repository, commit, isChecked ? [] : checksFor(view, task, dossier), signal)
    const evidence = { at: Date.now(), on: 'merged' as const, fingerprint: tree, commit, runs, faults: [] }
    const standing = outcomeOf(evidence)
    if (standing === 'failed' || standing === 'not_run') {
      await resetBench(view, repository, signal)
      return (tx, current) => {
        saveDossier(tx, current, { evidence, standing })
        afterFailure(tx, current)
      }
    }
    signal.throwIfAborted()
    await repository.move(repository.squadBranch, commit, tip)
    const earlier = dossier.evidence && isProven ? { evidence: { ...dossier.evidence, commit } } : {}
    return (tx, current) => finish(tx, current, head, standing ? { evidence, standing } : earlier)
  },
  failed: (tx, task, error) => couldNotCheck(tx, task, 'merged', error),
})
