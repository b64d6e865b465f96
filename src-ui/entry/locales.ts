import { localized } from '../ui/text.ts'

export const text = localized(
  {
    squad: 'Squad',
    waiting: (count: number) => `Squad, ${count} waiting for you`,
    loading: 'Loading…',
    failed: 'The Squad panel could not be shown',
    retry: 'Try again',
    close: 'Close',
  },
  {
    squad: '小队',
    waiting: (count) => `小队，${count} 项等你处理`,
    loading: '加载中…',
    failed: '无法显示小队面板',
    retry: '重试',
    close: '关闭',
  },
)
