import type { Feature } from '../shell/feature.ts'
import { CORE_WAIT_REASONS } from '../task/wait-reasons.ts'
import { localized } from '../ui/text.ts'
import { Board } from './Board.tsx'

export const board: Feature = {
  name: 'board',
  views: [{ id: 'board', label: localized('Board', '看板'), order: 10, Component: Board }],
  waitReasons: CORE_WAIT_REASONS,
}
