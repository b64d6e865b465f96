import { openAsk, withdrawAsks } from '../asks/asks.ts'
import { SquadError } from '../contract/errors.ts'
import { isWithin } from '../engine/paths.ts'
import { listed } from '../engine/text.ts'
import type { AskKind, Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Worker } from '../store/rows.ts'
import { closeWorker } from './close.ts'
import { findProject, saveProject } from './projects.ts'
import { startWorker } from './sessions.ts'
import { openWorkers } from './workers.ts'

/** Whether the person must agree before the caller may place a writer in the folder. Throws if they have refused. */
export function needsConsent(tx: Tx, project: string): boolean {
  const own = tx.squad.project
  if (tx.caller.kind === 'person' || (own !== null && isWithin(own, project))) return false
  const consent = findProject(tx, project)?.consent
  if (consent !== 'deny') return consent !== 'allow'
  throw new SquadError(
    'forbidden',
    `The person has refused writers in ${project}. Use a read-only worker, or ask them to add one in the Squad panel.`,
  )
}

export function askConsent(tx: Tx, worker: Worker, asker = 'orchestrator'): void {
  openAsk(tx, projectConsent, {
    subject: worker.project,
    project: worker.project,
    asker,
    question: `May workers change files and run commands in ${worker.project}?`,
    options: ['allow', 'deny'],
    detail: worker.project,
    params: { worker: worker.name },
  })
}

function awaitingConsent(tx: Tx, project: string): Worker[] {
  return openWorkers(tx).filter((worker) => worker.project === project && worker.state === 'needs_consent')
}

export function withdrawNeedlessConsent(tx: Tx, project: string): void {
  if (awaitingConsent(tx, project).length === 0) withdrawAsks(tx, projectConsent, project)
}

function turnAway(tx: Tx, project: string, what: string): void {
  const workers = awaitingConsent(tx, project)
  for (const worker of workers) closeWorker(tx, worker)
  notify(tx, {
    urgent: true,
    text: `The person ${what} writers in ${project}, so Squad closed ${listed(workers.map(({ name }) => name))}. Tasks there can't start: cancel them, or give them to a read-only worker.`,
  })
}

export const projectConsent: AskKind = {
  kind: 'project_consent',
  freeText: false,
  answered(tx, ask, answer) {
    const project = String(ask.subject)
    saveProject(tx, project, { consent: answer === 'allow' ? 'allow' : 'deny' })
    if (answer !== 'allow') return turnAway(tx, project, 'refused')
    for (const worker of awaitingConsent(tx, project)) startWorker(tx, worker)
  },
  dismissed: (tx, ask) => turnAway(tx, String(ask.subject), 'dismissed the request for'),
}
