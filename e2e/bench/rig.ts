/** A fresh DSH and scripted model for one measurement, with the probe inside. */
import { setTimeout as sleep } from 'node:timers/promises'
import { Dsh, type DshOptions } from '../harness/dsh.ts'
import { ScriptedModel } from '../harness/model.ts'
import type { Memory, Reading } from './probe-plugin.ts'

export interface Rig {
  dsh: Dsh
  model: ScriptedModel
}

export const WITHOUT_SQUAD = { id: 'squad', disabled: true }

/** A patch row that loads one of the plugins in this folder. */
export const pluginRow = (name: string, config?: object) => ({
  insert: [{ id: name, name: new URL(`${name}-plugin.ts`, import.meta.url).href, config }],
})

export async function withRig<Result>(options: DshOptions, work: (rig: Rig) => Promise<Result>): Promise<Result> {
  const model = await ScriptedModel.start()
  let dsh: Dsh | undefined
  try {
    dsh = await Dsh.boot(model.url, { ...options, patches: [pluginRow('probe'), ...(options.patches ?? [])] })
    const result = await work({ dsh, model })
    if (model.errors.length > 0) throw model.errors[0]
    return result
  } catch (error) {
    console.error(dsh?.output)
    throw error
  } finally {
    await dsh?.dispose()
    await model.stop()
  }
}

const probe = async <Answer>(dsh: Dsh, path: string) => (await fetch(`${dsh.url}/probe/${path}`)).json() as Answer

/** After a full garbage collection. */
export const memoryOf = (dsh: Dsh) => probe<Memory>(dsh, 'memory')

/** What DSH's process went through while `work` ran. */
export async function watch<Result>(dsh: Dsh, work: () => Promise<Result>): Promise<Reading & { result: Result }> {
  await probe(dsh, 'start')
  const result = await work()
  return { ...(await probe<Reading>(dsh, 'stop')), result }
}

export const workerRequests = ({ model }: Rig) => model.requests.filter(({ worker }) => worker).length

/** The harness's own waits give up after five seconds outside a test. */
export async function waitFor(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 120_000
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`)
    await sleep(20)
  }
}

/** DSH holds its event loop for over 100 ms while its first chat loads a preset's code, whatever plugins it has. */
export const loadPreset = async ({ dsh }: Rig) => void (await dsh.newChat(await dsh.project('first')))
