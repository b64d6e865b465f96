import { expect, test } from 'vitest'
import { execute } from '../engine/execute.ts'
import { FEATURES } from '../features.ts'
import { toolsFor } from '../tools/project.ts'
import { CHAT, openCrew } from './crew.ts'

const COMMANDS = FEATURES.flatMap(({ commands = [] }) => commands)
const MODELS = ['chat', 'orchestrator', 'worker']

test("no model is offered, or can run, a command that is the person's alone", async () => {
  const { engine } = (await openCrew()).world
  const reserved = COMMANDS.filter(({ callers }) => callers.join() === 'person')
  expect(reserved.map(({ name }) => name)).toEqual(
    expect.arrayContaining(
      'ask_answer configure limit_raise limits_set prices_set merge review_limit worker_edit persona_save delegation_set team_start squad_import task_bulk'.split(
        ' ',
      ),
    ),
  )
  for (const kind of MODELS) {
    const offered = toolsFor({ parts: () => COMMANDS }, kind).map(({ name }) => name)
    for (const command of reserved) {
      expect(offered).not.toContain(`squad_${command.name}`)
      const result = execute(engine, command, { caller: { kind }, input: {}, squadId: () => 1 })
      await expect(result, command.name).rejects.toMatchObject({ code: 'forbidden' })
    }
  }
})

test("a tool refuses each field that is the person's alone", async () => {
  const crew = await openCrew()
  const checkIn = { action: 'check_in', when: 'after 1m', text: 'Look again' }
  const calls = {
    schedule: [checkIn, { project: crew.world.folder, time_zone: 'UTC', max_runs: 999 }],
    start: [{}, { session_id: CHAT }],
  }
  for (const { name, personOnly = [] } of COMMANDS) {
    for (const field of personOnly) {
      const [usual, values] = calls[name]
      expect(await crew.tool(name, { ...usual, [field]: values[field] })).toContain(
        `Only the person can set "${field}"`,
      )
    }
  }
})
