import { localized } from '../ui/text.ts'

export const text = localized(
  {
    round: (round: number, of: number) => `Round ${round} of ${of}`,
    unstarted: 'The orchestrator takes up the objective when you next write to it.',
    start: 'Start now',
    stopped: 'You stopped the orchestrator, so Squad is not continuing the objective.',
    continue: 'Continue',
    finished: 'Finished',
    hide: 'Hide the summary',
    menuItem: 'Objective…',
    title: 'Objective',
    hint: 'If the orchestrator stops while this is open and nothing else will wake it, Squad continues it.',
    objective: 'What should be true at the end',
    maxRounds: 'Rounds before Squad asks you',
    used: (rounds: number) => `${rounds} used so far.`,
    lastFinished: 'Last finished',
    finishItem: 'Close the objective…',
    finishTitle: 'Close the objective?',
    finishHint: 'Squad stops continuing it, and its heartbeats end. Tasks carry on.',
    summary: 'Summary',
    finish: 'Close it',
  },
  {
    round: (round, of) => `第 ${round}/${of} 轮`,
    unstarted: '你下次给协调者发消息时，它就会着手这个目标。',
    start: '现在开始',
    stopped: '你停止了协调者，小队不再自动推进目标。',
    continue: '继续',
    finished: '已结束',
    hide: '隐藏总结',
    menuItem: '目标…',
    title: '目标',
    hint: '目标未结束时，若协调者停了下来且没有别的事会唤醒它，小队会让它继续。',
    objective: '最终要达成什么',
    maxRounds: '询问你之前最多继续几轮',
    used: (rounds) => `已用 ${rounds} 轮。`,
    lastFinished: '上一个结束的目标',
    finishItem: '结束目标…',
    finishTitle: '结束这个目标？',
    finishHint: '小队不再推进它，心跳也会结束。任务照常进行。',
    summary: '总结',
    finish: '结束',
  },
)

export const stalls = localized<Record<string, string>>(
  {
    question: 'The orchestrator has asked you something in its chat. Answer here or there.',
    no_change: 'The orchestrator’s last round changed nothing, and the objective is still open.',
    rounds: 'The orchestrator has used all its rounds, and the objective is still open.',
  },
  {
    question: '协调者在对话中向你提了问题，可在这里或对话中回答。',
    no_change: '协调者上一轮没有带来任何变化，目标仍未结束。',
    rounds: '协调者已用完所有轮次，目标仍未结束。',
  },
)
