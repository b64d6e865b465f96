import { expect, test } from 'vitest'
import { openCrew } from '../../tests/crew.ts'

function shown({ world }) {
  const query = world.engine.parts('queries').find(({ path }) => path === 'objective')
  return query.run(world.view, {})
}

test('finishing again revises the summary of the same objective, until there is new work', async () => {
  const crew = await openCrew()
  await crew.tool('start', { objective: 'Ship the parser' })
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  await crew.tool('finish', { summary: 'Nearly shipped.' })
  await crew.pass(1_000)
  await crew.tool('finish', { summary: 'Shipped.' })
  expect(shown(crew)).toMatchObject({ state: 'finished', text: 'Ship the parser', summary: 'Shipped.' })

  await crew.pass(1_000)
  await crew.tool('assign', { name: 'bo', task: 'Something else' })
  await crew.tool('finish', { summary: 'That too.' })
  expect(shown(crew)).toMatchObject({ text: null, summary: 'That too.' })
})
