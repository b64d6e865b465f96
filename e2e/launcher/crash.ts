/** `npm run crash`: the crash test at full length. SQUAD_ROUNDS and SQUAD_SEED vary it. */
import { tool } from './tool.ts'

process.env.SQUAD_ROUNDS ??= '200'
tool('@playwright/test', 'playwright', 'test', '--config', 'e2e', 'crash.spec', ...process.argv.slice(2))
