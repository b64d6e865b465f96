import type { WaitReason, WaitReasons } from '../../src-host/contract/task.ts'
import { useLanguage } from '../dsh/context.ts'
import { useFeatures } from '../shell/Contributions.tsx'
import type { WaitTexts } from '../shell/feature.ts'
import { folderName, spellOut } from '../ui/format.ts'
import { text as common } from '../ui/locales.ts'
import { localized } from '../ui/text.ts'

const prerequisites = (language: keyof typeof common, { tasks, count }: WaitReasons['dependencies']) =>
  common[language].taskList(
    tasks.map((id) => `#${id}`),
    count - tasks.length,
  )

export const CORE_WAIT_REASONS = localized<WaitTexts>(
  {
    parked: () => 'Parked until someone starts it',
    stopped: ({ by }) => (by === 'person' ? 'Stopped by you' : `Stopped by ${by}`),
    dismissed: () => 'Its question was dismissed',
    claimed: () => 'The orchestrator is doing it',
    dependencies: (reason) => `Waits for ${prerequisites('en', reason)}`,
    prerequisite_ended: ({ task, status }) =>
      `Needs #${task}, which ${status === 'failed' ? 'failed' : 'was cancelled'}`,
    no_worker: ({ project, persona }) => `No ${persona ?? 'worker'} in ${folderName(project)} can take it`,
    no_free_worker: () => 'Waits for a free worker',
    queued: ({ worker, behind }) => (behind ? `Queued behind #${behind}` : `Queued for ${worker}`),
    worker_starting: ({ worker }) => `${worker} is starting`,
    worker_paused: ({ worker }) => `${worker} is paused`,
    worker_unavailable: ({ worker }) => `${worker} is unavailable`,
    project_consent: ({ project }) => `Waits for you to allow ${folderName(project)}`,
    worker_in_chat: ({ worker }) => `${worker} is talking to you`,
    handover: ({ worker }) => `Waits for ${worker} to stop`,
    write_scope: ({ task, worker }) => `${worker} is changing the same files in #${task}`,
    concurrency: ({ limit }) => `Waits for a slot (${limit} at once)`,
    squad_paused: () => 'The squad is paused',
    ask: ({ to }) =>
      to === 'person' ? 'Waits for your answer' : `Waits for the ${to === 'owner' ? 'mission’s owner' : to}`,
    children: ({ worker }) => `Waits for ${worker}’s background work`,
    retrying: ({ error, retry, of }) => `Retry ${retry} of ${of}: ${error}`,
    failed: ({ error }) => error,
  },
  {
    parked: () => '已暂缓，需手动开始',
    stopped: ({ by }) => `已被${by === 'person' ? '你' : by === 'orchestrator' ? '协调者' : ` ${by} `}停止`,
    dismissed: () => '它的提问已被忽略',
    claimed: () => '协调者正在亲自处理',
    dependencies: (reason) => `等待 ${prerequisites('zh', reason)}`,
    prerequisite_ended: ({ task, status }) => `前置任务 #${task} ${status === 'failed' ? '已失败' : '已取消'}`,
    no_worker: ({ project, persona }) => `${folderName(project)} 中没有可接手的${persona ?? '成员'}`,
    no_free_worker: () => '等待空闲成员',
    queued: ({ worker, behind }) => (behind ? `排在 #${behind} 之后` : `在 ${worker} 的队列中`),
    worker_starting: ({ worker }) => `${worker} 正在启动`,
    worker_paused: ({ worker }) => `${worker} 已暂停`,
    worker_unavailable: ({ worker }) => `${worker} 不可用`,
    project_consent: ({ project }) => `等你允许使用 ${folderName(project)}`,
    worker_in_chat: ({ worker }) => `${worker} 正与你对话`,
    handover: ({ worker }) => `等待 ${worker} 停下`,
    write_scope: ({ task, worker }) => `${worker} 正在 #${task} 中修改相同文件`,
    concurrency: ({ limit }) => `等待空位（最多同时 ${limit} 项）`,
    squad_paused: () => '小队已暂停',
    ask: ({ to }) => (to === 'person' ? '等待你的答复' : `等待${to === 'owner' ? '专项负责人' : '协调者'}答复`),
    children: ({ worker }) => `等待 ${worker} 的后台工作`,
    retrying: ({ error, retry, of }) => `第 ${retry}/${of} 次重试：${error}`,
    failed: ({ error }) => error,
  },
)

export function useWaitText(): (reason: WaitReason) => string {
  const language = useLanguage()
  const features = useFeatures()
  return (reason) => {
    const { code, ...params } = reason
    const describe = features.map((feature) => feature.waitReasons?.[language][code]).findLast(Boolean)
    if (describe) return (describe as (reason: WaitReason) => string)(reason)
    const details = Object.entries(params).map(([name, value]) => `${name.replaceAll('_', ' ')} ${value}`)
    return [spellOut(code), ...details].join(' · ')
  }
}
