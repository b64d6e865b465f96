import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

test.use({ dshOptions: { env: { NODE_OPTIONS: `--import=${new URL('../harness/slow-disk.ts', import.meta.url)}` } } })

/** Long enough for anything that does not wait for the disk to happen. */
const AMPLE_MS = 400

test('nothing is answered, sent or started until the disk has it, and a failed disk stops the squad', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id } = await eventually('ann', async () => (await squad.roster()).find((w) => w.status === 'idle'))
  const working = gate()
  model.script(async ({ worker }) => (worker ? (await working, report('Built.')) : say('Noted.')))
  const flag = (name) => writeFile(join(dsh.home, name), '')
  const release = () => rm(join(dsh.home, 'hold'))
  const logOfAnn = async () => JSON.stringify(await dsh.get(`chats/${session_id}`))

  await test.step("a command's answer, the task's prompt and a model request", async () => {
    await flag('hold')
    const created = squad.create({ title: 'Build it' })
    await dsh.prompt(squad.chat, 'Hello.')
    await eventually('the commit', async () => (await squad.board()).counts.running)
    expect(await Promise.race([created, sleep(AMPLE_MS, 'unanswered')])).toBe('unanswered')
    expect(await logOfAnn()).not.toContain('Build it')
    expect(model.requests).toEqual([])
    await release()
    expect(await created).toEqual([1])
    await eventually('both requests', () => model.requests.length === 2)
  })

  await test.step("a tool's result", async () => {
    await flag('hold')
    working.open()
    await eventually('the report', async () => (await squad.task(1)).attempts[0].report)
    await sleep(AMPLE_MS)
    expect(await logOfAnn()).not.toContain('Report on #1 saved')
    await release()
    await squad.until(1, 'done')
    expect(await logOfAnn()).toContain('Report on #1 saved')
  })

  await test.step('a failed sync is told, and lasts until a restart', async () => {
    await flag('fail')
    await expect(squad.create({ title: 'Ship it' })).rejects.toThrow("can't save to disk")
    await rm(join(dsh.home, 'fail'))
    await expect(squad.create({ title: 'Sell it' })).rejects.toThrow('restart DSH')
    expect((await dsh.get('health')).problems).toMatchObject([{ code: 'storage_failed' }])
    expect(model.requestsOf(session_id)).toHaveLength(1)
    await dsh.restart()
    const [id] = await squad.create({ title: 'Sell it' })
    await squad.until(id, 'done')
  })
})

test('a stop that the disk has delayed spares a turn that the person has begun since', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const answered = gate()
  model.cue(ann, () => hang())
  model.cue(ann, () => ({ text: 'It was going well.', holdUntil: answered }))
  const [id] = await squad.create({ key: 'work' })
  await eventually('the task', () => model.requestsOf('ann')[0])

  await writeFile(join(dsh.home, 'hold'), '')
  await dsh.cancel(ann)
  await squad.until(id, 'backlog')
  await dsh.prompt(ann, 'How was it going?')
  await squad.untilLogged(ann, 'How was it going?')
  await rm(join(dsh.home, 'hold'))
  await eventually('the end of the attempt', async () => (await squad.task(id)).attempts[0].ended_at)
  answered.open()
  await squad.untilAtRest(ann)
  const ends = await dsh.history(ann, 'turn/end')
  expect(ends.map(({ data }) => data.reason.kind)).toEqual(['aborted', 'completed'])
})
