/** Writes the figures into docs/performance.md. */
import { readFile, writeFile } from 'node:fs/promises'
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os'
import { basename, join } from 'node:path'
import * as prettier from 'prettier'
import { REPO } from '../harness/paths.ts'
import runtime from '../package.json' with { type: 'json' }
import { code } from '../reference/markdown.ts'

const PAGE = join(REPO, 'docs/performance.md')
const BLOCK = /(<!-- Figures start[^>]*-->).*(<!-- Figures end -->)/s

export const format = (markdown: string) => prettier.format(markdown, { parser: 'markdown' })

export function describeRun(args: string[]): string {
  const command = ['npm run bench', ...(args.length > 0 ? ['--'] : []), ...args.map((arg) => basename(arg))].join(' ')
  const machine = `${availableParallelism()} cores (${cpus()[0]?.model.trim()}), ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}`
  const software = `Node ${process.versions.node}, DSH ${runtime.dependencies['@deepseek-ai/dsh']}`
  return `Measured with ${code(command)} on ${machine}, ${software}. The run took ${Math.round(process.uptime())} s, at a load average of ${loadavg()[1]?.toFixed(1)}.`
}

export async function publish(figures: string): Promise<void> {
  const page = await readFile(PAGE, 'utf8')
  if (!BLOCK.test(page)) throw new Error(`${PAGE} has lost the comments that mark where its figures go.`)
  await writeFile(PAGE, await format(page.replace(BLOCK, (_all, start, end) => `${start}\n\n${figures}\n\n${end}`)))
}
