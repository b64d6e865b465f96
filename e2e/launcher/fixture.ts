/** `npm run fixture`: uses every feature on real DSH, and keeps the database as this version's fixture. */
import { tool } from './tool.ts'

process.env.SQUAD_KEEP_DATABASE = '1'
tool('@playwright/test', 'playwright', 'test', '--config', 'e2e', 'install.spec', '--grep', 'an upgrade')
