import type { Feature } from '../shell/feature.ts'
import { showView } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { CORE_WAIT_REASONS } from '../task/wait-reasons.ts'
import { localized } from '../ui/text.ts'
import { text as workerText } from '../workers/locales.ts'
import { addWorker } from '../workers/worker-dialogs.tsx'
import { addTask, Board, SEARCH_ID } from './Board.tsx'
import { undoLatest } from './changes.ts'
import { text } from './locales.ts'
import { prefetchBoard } from './prefetch.ts'

function focusSearch(): void {
  showView('board')
  // The board may have yet to be drawn.
  requestAnimationFrame(() => document.getElementById(SEARCH_ID)?.focus())
}

export const board: Feature = {
  name: 'board',
  views: [{ id: 'board', label: localized('Board', '看板'), order: 10, Component: Board, prefetch: prefetchBoard }],
  actions: [
    { label: localized(taskText.en.newTask, taskText.zh.newTask), keys: 'c', run: addTask },
    { label: localized(text.en.search, text.zh.search), keys: '[Shift]+/', run: focusSearch },
    { label: localized(text.en.undoLast, text.zh.undoLast), keys: '$mod+z', run: undoLatest },
    { label: localized(workerText.en.add, workerText.zh.add), run: addWorker },
  ],
  waitReasons: CORE_WAIT_REASONS,
}
