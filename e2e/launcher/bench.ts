/** `npm run bench`: measures Squad on real DSH with a scripted model, and prints each figure beside its target. */
import { parseArgs } from 'node:util'
import { LIMITS } from '../../src-host/contract/limits.ts'
import { campaign, fleet } from '../bench/campaign.ts'
import { crowds } from '../bench/crowds.ts'
import { extremes } from '../bench/extremes.ts'
import { features } from '../bench/features.ts'
import type { Section } from '../bench/figures.ts'
import { panel } from '../bench/panel.ts'
import { describeRun, format, publish } from '../bench/report.ts'
import { scale } from '../bench/scale.ts'
import makeTemplateHome from '../harness/global-setup.ts'
import { existingPath, orUsage, wholeNumber } from './options.ts'

const SECTIONS: Record<string, Section> = { campaign, fleet, crowds, scale, extremes, features, panel }

const USAGE = `Usage: npm run bench -- [section...] [options]

  Sections: ${Object.keys(SECTIONS).join(', ')}. Default: all.

  --rival <tarball>   Also run the campaign on dsh-agent-teams 0.1.13.
  --rounds <number>   How often to run the campaign and the fleet. Default 7.
  --largest <number>  The largest board, in tasks. Default ${LIMITS.tasksPerSquad}.
  --write             Put the figures in docs/performance.md. Needs every section.`

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rival: { type: 'string' },
      rounds: { type: 'string', default: '7' },
      largest: { type: 'string', default: String(LIMITS.tasksPerSquad) },
      write: { type: 'boolean', default: false },
    },
  })
  const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name))
  if (unknown !== undefined) throw new Error(`There is no section "${unknown}".`)
  if (values.write && positionals.length > 0) throw new Error('--write replaces all the figures, so name no section.')
  return {
    sections: Object.entries(SECTIONS).filter(([name]) => positionals.length === 0 || positionals.includes(name)),
    write: values.write,
    rival: values.rival === undefined ? undefined : existingPath(values.rival),
    rounds: Math.max(1, wholeNumber('rounds', values.rounds, 100)),
    largest: Math.max(1000, wholeNumber('largest', values.largest, LIMITS.tasksPerSquad)),
  }
}

const options = orUsage(USAGE, readArguments)
await makeTemplateHome()
const results: string[] = []
for (const [name, run] of options.sections) {
  console.error(`Measuring ${name}, ${Math.round(process.uptime())} s in.\n`)
  const markdown = await run(options)
  results.push(markdown)
  console.log(await format(markdown))
}
const run = describeRun(process.argv.slice(2))
console.log(run)
if (options.write) await publish([run, ...results].join('\n\n'))
