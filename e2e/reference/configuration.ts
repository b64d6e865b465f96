import { LIMITS } from '../../src-host/contract/limits.ts'
import { Settings } from '../../src-host/contract/settings.ts'
import { schemaOf } from '../../src-host/tools/schema.ts'
import { USAGE } from '../launcher/options.ts'
import { blocks, code, page, table, typeOf } from './markdown.ts'

const SETTINGS = `Every setting is optional. They go in \`profiles/web/cordis.patch.yml\` under the DSH home, and DSH reloads Squad when the file is saved:

\`\`\`yaml
- id: squad
  config:
    concurrency: 4
\`\`\`

All but \`tick_ms\` and \`banner\` are also on [Squad's page in DSH's settings](workbench.md#settings), and a value saved there overrides this file.`

/** `tasksPerCall` becomes "Tasks per call". */
function inWords(name: string): string {
  const words = name.replace(/(Characters|Bytes)$/, '').replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
  return words.replace(/^./, (first) => first.toUpperCase())
}

function amount(name: string, value: number): string {
  if (name.endsWith('Bytes')) return value >= 1024 ** 2 ? `${value / 1024 ** 2} MB` : `${value / 1024} kB`
  return value.toLocaleString('en-US') + (name.endsWith('Characters') ? ' characters' : '')
}

export function configurationPage(): string {
  const settings = Object.entries(schemaOf(Settings).properties ?? {}).map(([name, setting]) => [
    code(name),
    typeOf(setting),
    setting.default === undefined ? '' : code(JSON.stringify(setting.default)),
    setting.description ?? '',
  ])
  const limits = Object.entries(LIMITS).map(([name, value]) => [inWords(name), amount(name, value)])
  return page(
    'Configuration',
    blocks('## Settings', SETTINGS, table(['Setting', 'Type', 'Default', 'Meaning'], settings)),
    blocks(
      '## Limits',
      'Input past a limit is refused whole; a page is cut short instead. "Text" is a description, persona or report, measured in UTF-8. "List items" are the dependencies, scopes, labels, criteria and checks of all the tasks in one call, import or plan.',
      table(['What', 'At most'], limits),
    ),
    blocks('## The launcher', `\`\`\`text\n${USAGE}\n\`\`\``),
  )
}
