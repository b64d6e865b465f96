import type { WaitTexts } from '../shell/feature.ts'
import { localized } from '../ui/text.ts'

export const WAIT_REASONS = localized<WaitTexts>(
  {
    checking: () => 'Running its checks',
    merging: () => 'Accepted; merging',
    reviewer: ({ worker, task }) => `${worker} reviews it in #${task}`,
    own_review: ({ worker }) => `${worker} can’t be both author and reviewer`,
    review_limit: ({ limit }) => `Waits until you review some work (limit ${limit})`,
    isolating: () => 'Its worker is changing folder',
    checks_failed: () => 'The orchestrator completed it, but its checks failed',
  },
  {
    checking: () => '正在运行检查',
    merging: () => '已接受，正在合并',
    reviewer: ({ worker, task }) => `${worker} 正在 #${task} 中审核`,
    own_review: ({ worker }) => `${worker} 不能审核自己的工作`,
    review_limit: ({ limit }) => `等你先完成审核（上限 ${limit} 项）`,
    isolating: () => '成员正在切换文件夹',
    checks_failed: () => '协调者标记为完成，但检查未通过',
  },
)
