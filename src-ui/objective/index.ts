import { Words } from '../inbox/kinds.tsx'
import type { AskText, Feature } from '../shell/feature.ts'
import { deferred } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { stalls } from './locales.ts'
import { ObjectiveBanner, Rounds } from './ObjectiveBanner.tsx'

export const objective: Feature = {
  name: 'objective',
  HeaderWidget: Rounds,
  Banner: ObjectiveBanner,
  SquadMenuItems: deferred('ObjectiveItems'),
  asks: {
    objective_stalled: {
      text: localized<AskText>(
        {
          title: 'Objective',
          question: (ask) => stalls.en[ask.params.reason ?? ''] ?? ask.question,
          options: { finish: 'Close the objective' },
        },
        {
          title: '目标',
          question: (ask) => stalls.zh[ask.params.reason ?? ''] ?? ask.question,
          options: { finish: '结束目标' },
        },
      ),
      Detail: Words,
    },
    orchestrator_failing: {
      text: localized<AskText>(
        {
          title: 'Orchestrator',
          question: ({ params }) =>
            `The orchestrator’s last ${params.times} turns failed or were cut off. Workers carry on.`,
        },
        {
          title: '协调者卡住了',
          question: ({ params }) => `协调者最近 ${params.times} 轮都失败或被中断了。成员仍在继续工作。`,
        },
      ),
    },
  },
}
