/** How long DSH holds its own event loop over two things that Squad is also timed on, with the floor in Squad's place. */
import { setTimeout as sleep } from 'node:timers/promises'
import { startCampaign } from '../harness/campaign.ts'
import { drafts, HOUR_MS } from './boards.ts'
import { timeRoute, timeTool } from './operations.ts'
import { pluginRow, waitFor, withRig, WITHOUT_SQUAD, workerRequests } from './rig.ts'

const WORKERS = 4
const REST_MS = 1000

/** As in Squad's case, four workers are in the middle of a request. */
export function floorStalls(batch: number) {
  const config = { generation: 0 }
  return withRig({ patches: [WITHOUT_SQUAD, pluginRow('floor', config)] }, async (rig) => {
    const { squad } = await startCampaign(rig.dsh, rig.model, { workers: WORKERS, workMs: HOUR_MS })
    await waitFor('the workers', () => workerRequests(rig) === WORKERS)
    const more = (run: number) => ({ tasks: drafts('random', run * batch + 1, (run + 1) * batch) })
    const create = await timeTool(rig, squad, 'squad_task_create', more, 2)
    await sleep(REST_MS)
    config.generation++
    const reload = await timeRoute(rig, () => rig.dsh.reloadPlugin(), 1)
    return { '`squad_task_create`': create, 'Reload the plugin': reload }
  })
}
