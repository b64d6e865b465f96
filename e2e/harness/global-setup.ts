import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { dshPlugin, pack, skipOnboarding } from './install.ts'
import { TEMPLATE_HOME } from './paths.ts'

/** Makes the template home. SQUAD_SKIP_BUILD keeps the last one; SQUAD_TARBALL or SQUAD_GIT_URL is installed instead. */
export default async function makeTemplateHome(): Promise<void> {
  const { SQUAD_SKIP_BUILD, SQUAD_TARBALL, SQUAD_GIT_URL: url } = process.env
  if (SQUAD_SKIP_BUILD && existsSync(join(TEMPLATE_HOME, 'settings.yaml'))) return
  await rm(TEMPLATE_HOME, { recursive: true, force: true })
  if (url) await dshPlugin(TEMPLATE_HOME, 'add', url, `--allow-build=dsh-squad@${url.replace(/#.*/, '')}`)
  else await dshPlugin(TEMPLATE_HOME, 'add', SQUAD_TARBALL ? resolve(SQUAD_TARBALL) : await pack(TEMPLATE_HOME))
  await skipOnboarding(TEMPLATE_HOME)
}
