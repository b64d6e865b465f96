/** Playwright's `test`, with a scripted model and a real DSH for each test. A browser starts only if `page` is used. */
import { test as base } from '@playwright/test'
import { Dsh, type DshOptions } from './dsh.ts'
import { ScriptedModel } from './model.ts'

export { expect } from '@playwright/test'
export { NO_MODEL_RETRIES } from './dsh.ts'
export { bash, call, gate, hang, httpError, report, say } from './replies.ts'
export { eventually, startSquad } from './squad.ts'

interface Fixtures {
  /** Set with `test.use({ dshOptions: { config, patches } })`. */
  dshOptions: DshOptions
  model: ScriptedModel
  dsh: Dsh
}

export const test = base.extend<Fixtures>({
  dshOptions: [{}, { option: true }],

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  model: async ({}, provide) => {
    const model = await ScriptedModel.start()
    await provide(model)
    await model.stop()
    if (model.errors.length > 0) throw model.errors[0]
  },

  dsh: async ({ model, dshOptions }, provide, testInfo) => {
    const dsh = await Dsh.boot(model.url, dshOptions)
    await provide(dsh)
    if (testInfo.status !== testInfo.expectedStatus) {
      const requests = model.requests.map((r) => `[${r.worker ?? r.sessionId}] ${r.incoming.slice(0, 2000)}`)
      await testInfo.attach('DSH output', { body: dsh.output })
      await testInfo.attach('model requests', { body: requests.join('\n\n') })
    }
    await dsh.dispose()
  },
})
