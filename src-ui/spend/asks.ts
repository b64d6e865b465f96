import type { Gauge } from '../../src-host/contract/spend.ts'
import type { AskView } from '../../src-host/contract/squad.ts'
import type { Language } from '../dsh/client.ts'
import type { AskKind, AskText, WaitTexts } from '../shell/feature.ts'
import { localized } from '../ui/text.ts'
import { gaugeTextIn } from './gauges.ts'

function limitIn(language: Language, { params }: AskView) {
  const gauge = params as unknown as Gauge
  const gaugeText = gaugeTextIn(language, String(params.currency))
  return {
    owner: gaugeText.owner(gauge),
    share: gaugeText.share(gauge),
    isDaily: ['squad', 'worker'].includes(gauge.scope),
  }
}

const text = localized<AskText>

export const SPEND_ASKS: Record<string, AskKind> = {
  spend_limit: {
    text: text(
      {
        title: 'Limit reached',
        question(ask) {
          const { owner, share, isDaily } = limitIn('en', ask)
          return `${owner}: ${share} used. Work has stopped and nothing is lost. Allow as much again${isDaily ? ' for today' : ''}?`
        },
        options: { raise: 'Raise and resume', keep: 'Leave it stopped' },
      },
      {
        title: '已达限额',
        question(ask) {
          const { owner, share, isDaily } = limitIn('zh', ask)
          return `${owner}：已用 ${share}。工作已停止，进度都已保留。要${isDaily ? '为今天' : ''}再追加一份同样的额度吗？`
        },
        options: { raise: '提高限额并继续', keep: '保持停止' },
      },
    ),
  },
  loop: {
    text: text(
      {
        title: 'Going in circles',
        question: ({ params }) =>
          params.cause === 'rounds'
            ? `Paused after ${params.times} tries in a row that did nothing new, despite a warning.`
            : `Paused after repeating these calls ${params.times} times with the same results, despite a warning.`,
      },
      {
        title: '陷入循环',
        question: ({ params }) =>
          params.cause === 'rounds'
            ? `连续 ${params.times} 次尝试都没有新进展，提醒无效，已暂停。`
            : `以下调用连续重复 ${params.times} 次且结果相同，提醒无效，已暂停。`,
      },
    ),
  },
  stuck: {
    text: text(
      {
        title: 'May be stuck',
        question: ({ params }) => `Silent for over ${params.minutes} minutes. Interrupt it, so that it tries again?`,
        options: { interrupt: 'Interrupt', wait: 'Keep waiting' },
      },
      {
        title: '疑似卡住',
        question: ({ params }) => `已超过 ${params.minutes} 分钟没有动静。要打断它，让它重试吗？`,
        options: { interrupt: '打断', wait: '继续等待' },
      },
    ),
  },
  provider_quota: {
    text: text(
      {
        title: 'Out of quota',
        question: ({ params }) =>
          `${params.provider} is refusing requests for lack of quota or balance. Its workers are paused, and resume by themselves.`,
        options: { retry: 'Try now' },
      },
      {
        title: '配额不足',
        question: ({ params }) =>
          `${params.provider} 因配额或余额不足拒绝了请求。使用它的成员已暂停，恢复后会自动继续。`,
        options: { retry: '立即重试' },
      },
    ),
  },
}

export const SPEND_WAIT_REASONS = localized<WaitTexts>(
  {
    spend_limit({ scope, key, quantity }) {
      const whose = { squad: 'The squad’s daily', worker: `${key}’s daily`, task: 'Its', group: `#${key}’s` }[scope]
      return `${whose} ${{ tokens: 'token', requests: 'request', cost: 'cost' }[quantity]} limit is reached`
    },
    looping: () => 'Paused for going in circles',
    provider_quota: ({ provider }) => `${provider} is out of quota`,
  },
  {
    spend_limit: (gauge) =>
      `${gauge.scope === 'task' ? '' : gaugeTextIn('zh').owner(gauge)}已达${{ tokens: ' token ', requests: '请求', cost: '费用' }[gauge.quantity]}限额`,
    looping: () => '陷入循环，已暂停',
    provider_quota: ({ provider }) => `${provider} 配额不足`,
  },
)
