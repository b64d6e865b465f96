import type { Access } from './squad.ts'

const SUBAGENT_CONTROLS = ['send_message', 'list_agents', 'interrupt_agent', 'wait_agent']
/** The subagents that run inside DSH, where Squad's limits follow them. */
export const OWN_SUBAGENTS = ['subagent', 'subagent_fork']
const FAN_OUT = ['workflow', 'ralph']
export const DELEGATION = ['subagent', 'subagent_*', ...SUBAGENT_CONTROLS, ...FAN_OUT]

/** No shell, because even a read-only one can reach DSH's own API. The editor is held to its `view` command. */
const READER_TOOLS = [
  'read',
  'read_image',
  'glob',
  'grep',
  'str_replace_editor',
  'skill',
  'web_search',
  'web_fetch',
  ...OWN_SUBAGENTS,
  ...SUBAGENT_CONTROLS,
]

/** Large, and rarely of use in one task. A tool list can ask for them. */
const ON_REQUEST = [...FAN_OUT, 'todo_write']

/** These steer a person's chats, run code inside DSH or drive the desktop, both outside the sandbox, or move the sandbox. */
const NEVER = [
  'create_goal',
  'get_goal',
  'update_goal',
  'exit_plan_mode',
  'ask_user_question',
  'schedule_*',
  'session_send_message',
  'cordis_*',
  'plugin_manager',
  'plugin_market',
  'cua',
  'cua_*',
  'change_host',
  'working_directory',
  'create_worktree',
  'enter_worktree',
  'exit_worktree',
  'run_code',
]

/** Tools that are no use without another, and come with it. */
const COMPANIONS: Record<string, string[]> = {
  bash: ['pwsh', 'job_output', 'job_list', 'job_kill'],
  read: ['read_image'],
  edit: ['apply_patch'],
  subagent: SUBAGENT_CONTROLS,
  subagent_fork: SUBAGENT_CONTROLS,
}

export function isAmong(patterns: readonly string[], tool: string): boolean {
  return patterns.some((name) => (name.endsWith('*') ? tool.startsWith(name.slice(0, -1)) : name === tool))
}

/** Whether an agent with this access and tool list keeps the tool. A list can narrow a reader's tools, never widen them. */
export function keepsTool(access: Access, list: readonly string[] | null, tool: string): boolean {
  if (isAmong(NEVER, tool) || (access === 'read-only' && !READER_TOOLS.includes(tool))) return false
  if (!list) return !ON_REQUEST.includes(tool)
  return (
    isAmong(list, tool) ||
    Object.entries(COMPANIONS).some(([main, tools]) => tools.includes(tool) && isAmong(list, main))
  )
}

export const isCompanion = (tool: string) => Object.values(COMPANIONS).some((tools) => tools.includes(tool))
