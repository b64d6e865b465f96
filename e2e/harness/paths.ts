import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { REPO } from '../launcher/npm.ts'

export { REPO }
const RUNTIME_MODULES = join(REPO, 'e2e/node_modules')
export const DSH_BIN = process.env.SQUAD_DSH ?? join(RUNTIME_MODULES, '@deepseek-ai/dsh/lib/bin.js')

/** A DSH home with Squad installed, which every test copies. */
export const TEMPLATE_HOME = join(REPO, 'e2e/.work/template')

/**
 * Where tests keep their homes and projects. Not the system temp folder, in which DSH's sandbox lets every session
 * write, and not the checkout, whose git repository and instruction files sessions would pick up.
 */
export const SCRATCH = join(homedir(), '.cache', 'dsh-squad-tests')

/** A PATH on which DSH finds this Node and the pinned pnpm first. */
export const RUNTIME_PATH = [dirname(process.execPath), join(RUNTIME_MODULES, '.bin'), process.env.PATH].join(delimiter)
