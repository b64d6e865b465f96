import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'
import { expect, test } from 'vitest'
import { configurationPage } from '../../../e2e/reference/configuration.ts'
import { routesPage } from '../../../e2e/reference/routes.ts'
import { toolsPage } from '../../../e2e/reference/tools.ts'
import { FEATURES } from '../../features.ts'

const PAGES = { tools: toolsPage, routes: routesPage, configuration: configurationPage }

test.each(Object.keys(PAGES))('docs/%s.md matches the source; `npm run docs` rewrites it', async (name) => {
  const filepath = fileURLToPath(new URL(`../../../docs/${name}.md`, import.meta.url))
  const page = await format(PAGES[name](FEATURES), { ...(await resolveConfig(filepath)), filepath })
  await expect(page).toMatchFileSnapshot(filepath)
})
