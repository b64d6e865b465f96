/** Kills DSH at seeded random points of a campaign. `npm run crash` runs many more rounds than `npm test` does. */
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { campaignTasks } from '../harness/campaign.ts'
import { call, expect, report, say, test } from '../harness/fixtures.ts'
import { eventually, startSquad } from '../harness/squad.ts'

const KILLS_A_CAMPAIGN = 4
const ROUNDS = Number(process.env.SQUAD_ROUNDS ?? 4)
const SEED = Number(process.env.SQUAD_SEED ?? 1)

const kill = fc.record({
  afterRequests: fc.noBias(fc.integer({ min: 0, max: 11 })),
  afterMs: fc.noBias(fc.integer({ min: 0, max: 120 })),
  signal: fc.constantFrom('SIGKILL', 'SIGTERM'),
})
const kills = await fc.sample(kill, { seed: SEED, numRuns: ROUNDS })

const asksFirst = (id) => id % 3 === 1
const answerTo = (id) => `Colour ${id} it is.`
const occurrences = (log, text) => log.filter(({ data }) => JSON.stringify(data.content).includes(text)).length

for (let first = 0; first < ROUNDS; first += KILLS_A_CAMPAIGN) {
  test(`every task is reported once and every answer delivered, through kills ${first + 1} to ${first + KILLS_A_CAMPAIGN}`, async ({
    dsh,
    model,
  }) => {
    test.slow()
    const squad = await startSquad(dsh, model, { workers: ['w1', 'w2', 'w3', 'w4'] })
    model.script(({ worker, task, body }) => {
      if (!worker) return say('Noted.')
      if (asksFirst(task.id) && !body.includes(answerTo(task.id)))
        return call('squad_ask', { question: `Which colour for ${task.id}?` })
      return { ...report(`Built part ${task.id}.`), delayMs: 60 }
    })
    const ids = await squad.create(...campaignTasks({ layers: 6 }))

    const answerAll = async () => {
      for (const ask of await squad.asks()) if (ask.kind === 'question') await squad.answer(ask, answerTo(ask.task.id))
    }
    const isDone = async () => (await squad.board({ limit: 1 })).counts.done === ids.length
    const workUntil = (what, condition) =>
      eventually(what, async () => (await answerAll(), (await condition()) || isDone()))

    for (const { afterRequests, afterMs, signal } of kills.slice(first, first + KILLS_A_CAMPAIGN)) {
      const target = model.requests.length + afterRequests
      await workUntil('the next kill', () => model.requests.length >= target)
      // An answer may be cut off by the kill; it is then given again, or found to be saved.
      await Promise.all([
        sleep(afterMs).then(() => dsh.stop(signal)),
        sleep(afterMs / 2)
          .then(answerAll)
          .catch(() => {}),
      ])
      await dsh.start()
    }
    await workUntil('the board to drain', () => false)

    const heard = () => dsh.history(squad.chat, 'user/message')
    await expect.poll(async () => occurrences(await heard(), 'The board has drained')).toBeGreaterThan(0)
    const digests = await heard()
    for (const id of ids) {
      const { attempts, result } = await squad.task(id)
      expect(attempts, `attempts at #${id}`).toHaveLength(1)
      expect(result).toBe(`Built part ${id}.`)
      const log = await dsh.history(attempts[0].session_id, 'user/message')
      expect(occurrences(log, `Task #${id}: `), `prompts for #${id}`).toBe(1)
      expect(occurrences(log, answerTo(id)), `answers for #${id}`).toBe(asksFirst(id) ? 1 : 0)
      expect(occurrences(digests, result), `news of #${id}`).toBe(1)
    }
    expect(await squad.asks()).toEqual([])

    await dsh.stop()
    const db = new DatabaseSync(join(dsh.home, 'squad/squad.db'), { readOnly: true })
    const reported = db.prepare("SELECT task_id FROM events WHERE type = 'attempt.reported' ORDER BY task_id").all()
    db.close()
    expect(reported.map(({ task_id }) => task_id)).toEqual(ids)
  })
}
