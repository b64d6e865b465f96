import type { RequestError } from '../api/http.ts'
import { localized } from './text.ts'

export const text = localized(
  {
    cancel: 'Cancel',
    close: 'Close',
    retry: 'Try again',
    loading: 'Loading…',
    loadFailed: 'This could not be loaded',
    actionFailed: 'That did not work',
    notifications: 'Squad notifications',
    optional: 'optional',
    unknown: 'unknown',
    send: 'Send',
    actors: { person: 'you', orchestrator: 'orchestrator', squad: 'Squad' },
    image: (description: string) => `Image: ${description}`,
    underAMinute: '<1 min',
    minutes: (count: number) => `${count} min`,
    hours: (count: number) => `${count} h`,
    days: (count: number) => `${count} d`,
    ago: (elapsed: string) => `${elapsed} ago`,
    taskList: (ids: string[], more: number) => ids.join(', ') + (more > 0 ? ` and ${more} more` : ''),
  },
  {
    cancel: '取消',
    close: '关闭',
    retry: '重试',
    loading: '加载中…',
    loadFailed: '加载失败',
    actionFailed: '操作未成功',
    notifications: '小队通知',
    optional: '可选',
    unknown: '未知',
    send: '发送',
    actors: { person: '你', orchestrator: '协调者', squad: '小队' },
    image: (description) => `图片：${description}`,
    underAMinute: '不到 1 分钟',
    minutes: (count) => `${count} 分钟`,
    hours: (count) => `${count} 小时`,
    days: (count) => `${count} 天`,
    ago: (elapsed) => `${elapsed}前`,
    taskList: (ids, more) => ids.join('、') + (more > 0 ? ` 等 ${ids.length + more} 项` : ''),
  },
)

/** The host's messages are in English and name the culprit, so Chinese leads with what kind of refusal it is. */
export const errorText = localized<Partial<Record<RequestError['code'], (message: string) => string>>>(
  {
    unreachable: () => 'DSH can’t be reached. Check that it is still running.',
    stale_revision: () => 'It changed in the meantime. Look at it again and retry.',
  },
  {
    unreachable: () => '无法连接 DSH，请确认它仍在运行。',
    stale_revision: () => '它刚刚发生了变化，请重新查看后再试。',
    stale_attempt: () => '这次执行已经结束。',
    invalid_input: (message) => `输入有误：${message}`,
    forbidden: (message) => `不允许此操作：${message}`,
    not_found: (message) => `未找到：${message}`,
    conflict: (message) => `与当前状态冲突：${message}`,
    not_json: (message) => `请求格式有误：${message}`,
    too_large: (message) => `内容过大：${message}`,
    limit_reached: (message) => `已达上限：${message}`,
    read_only: (message) => `当前为只读：${message}`,
    internal: (message) => `内部错误：${message}`,
    unavailable: (message) => `服务不可用：${message}`,
    storage_failed: (message) => `保存失败：${message}`,
  },
)
