/** A task in review, with a change of a given size in a real git repository. */
import { repository, scriptWork } from '../harness/repository.ts'
import { startSquad, type TestSquad } from '../harness/squad.ts'
import { waitFor, type Rig } from './rig.ts'

export const CHANGED_FILE = 'a-prices.ts'

/** Task 1 rewrites every third of `lines` lines in one file, and adds `files` small ones. */
export async function squadWithChange({ dsh, model }: Rig, lines: number, files: number): Promise<TestSquad> {
  const prices = Array.from({ length: lines }, (_, line) => `export const price${line} = ${line % 3} // in cents\n`)
  const folder = await repository(dsh, 'shop', { [CHANGED_FILE]: prices.join('') })
  const squad = await startSquad(dsh, model, { name: 'shop', folder })
  await squad.command('project', { isolate: true })
  await squad.command('spawn', { name: 'ann' })
  scriptWork(
    model,
    () => `sed 's/= 0/= 9/' ${CHANGED_FILE} > next && mv next ${CHANGED_FILE}
      for n in $(seq ${files}); do echo "export const n = $n" > new-$n.ts; done`,
  )
  await squad.create({ title: 'Raise the prices', review: 'person' })
  await waitFor('the review', async () => (await squad.task(1)).wait_reason?.code === 'ask')
  return squad
}
