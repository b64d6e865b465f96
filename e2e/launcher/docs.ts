/** `npm run docs`: rewrites the generated pages, through the test that fails when they are stale. */
import { tool } from './tool.ts'

tool('vitest', 'vitest', 'run', 'reference.test.ts', '--update')
