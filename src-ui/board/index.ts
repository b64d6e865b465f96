import type { Feature } from '../shell/feature.ts'
import { CORE_WAIT_REASONS } from '../task/wait-reasons.ts'

export const board: Feature = { name: 'board', waitReasons: CORE_WAIT_REASONS }
