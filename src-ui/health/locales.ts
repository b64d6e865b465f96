import type { Health, HostService, Problem } from '../../src-host/contract/squad.ts'
import { lookUp } from '../ui/format.ts'
import { localized } from '../ui/text.ts'

export const text = localized(
  {
    health: 'Health',
    state: 'State',
    well: 'All is well',
    unwell: 'Needs attention',
    disconnected: 'Not connected',
    host: 'Host',
    panel: 'Panel',
    runtime: 'Runs on',
    version: ({ version, build }: Pick<Health, 'version' | 'build'>) => `${version}, build ${build}`,
    differentBuilds: 'The host and the panel come from different builds of Squad. Restart DSH, then reload this page.',
    capabilities: 'DSH capabilities',
    allPresent: 'All present',
    unchecked: 'Not checked',
    missing: (names: string) => `Missing: ${names}`,
    copy: 'Copy diagnostic',
    copyHint: 'It holds no paths, names or text.',
    copied: { done: 'Copied.', refused: 'The browser would not copy it. Select it below.' },
  },
  {
    health: '运行状况',
    state: '状态',
    well: '一切正常',
    unwell: '需要处理',
    disconnected: '未连接',
    host: '宿主端',
    panel: '面板',
    runtime: '运行环境',
    version: ({ version, build }) => `${version}，构建 ${build}`,
    differentBuilds: '宿主端与面板来自小队的不同构建。请重启 DSH，然后刷新此页面。',
    capabilities: 'DSH 能力',
    allPresent: '齐全',
    unchecked: '未检查',
    missing: (names) => `缺少：${names}`,
    copy: '复制诊断信息',
    copyHint: '其中不含路径、名称或文本。',
    copied: { done: '已复制。', refused: '浏览器不允许复制，请在下方手动选取。' },
  },
)

const NO_WORKERS = '成员无法运行'

const LOST_WITHOUT: Record<HostService, string> = {
  agents: NO_WORKERS,
  sessions: NO_WORKERS,
  tools: '对话中没有小队的工具',
  systemPrompt: NO_WORKERS,
  sessionPersistence: NO_WORKERS,
  permissionPresets: '无法限制成员的权限，成员不能运行',
  sandboxPolicy: '无法得知协调者的权限，成员均为只读',
  agentDefaultModel: '必须为每个成员指定模型',
  llm: '只能使用默认模型',
  agentPresets: '成员使用当前配置自带的工具',
  workspaceRegistry: '成员不会出现在 DSH 的侧边栏中',
  sessionTitle: '成员的对话没有标题',
  jobs: '不会等待或停止成员的后台作业',
  goals: '成员运行时不会暂缓 DSH 自身的目标',
  shell: '无法运行检查',
  commands: '没有 /squad 命令',
  sessionController: '窗格只能查看对话，不能发消息',
}

const LOST_WITHOUT_METHOD = {
  'agentPresets.list': '无法选择预设',
  'agentPresets.standingKeyFor': '无法预览角色的提示词和工具',
  'workspaceRegistry.archiveSession': '已关闭的成员会留在 DSH 的侧边栏中',
  'workspaceRegistry.delete': '已清空的工作区会留在 DSH 的侧边栏中',
  'commands.execute': '无法压缩成员的对话',
}

/** `subject` is a service, or methods such as `shell.run`. Those of an agent belong to no service. */
const lostWithout = (subject: string) =>
  lookUp(LOST_WITHOUT_METHOD, subject) ?? lookUp(LOST_WITHOUT, subject.replace(/\..*/, '')) ?? NO_WORKERS

const NOT_RUNNING = {
  damaged_database: '数据库已损坏，未作改动。请恢复备份，或将它移走后重启 DSH。',
  newer_database: '数据库由更新版本的小队写入，未作改动。请升级小队。',
}

const IN_CHINESE: Record<Problem['code'], (problem: Problem) => string> = {
  bad_config: ({ message }) => `小队的配置有误，已改用默认值。详情：${message}`,
  not_running: ({ subject = '', message }) => `小队未能启动。${lookUp(NOT_RUNNING, subject) ?? ''}详情：${message}`,
  read_only: () => '另一个 DSH 正在使用同一目录运行小队，这里只能查看。对方停止后会自动接管。',
  storage_failed: ({ message }) => `无法写入数据库，更改未保存。请释放磁盘空间后重试。详情：${message}`,
  missing_service: ({ subject = '' }) => `此 DSH 缺少“${subject}”服务，因此${lostWithout(subject)}。`,
  missing_method: ({ subject = '' }) => `此 DSH 缺少 ${subject}，因此${lostWithout(subject)}。`,
}

export const problemText = localized<(problem: Problem) => string>(
  ({ message }) => message,
  (problem) => lookUp(IN_CHINESE, problem.code)?.(problem) ?? problem.message,
)
