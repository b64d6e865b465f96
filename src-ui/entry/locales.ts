import { localized } from '../ui/text.ts'

export const text = localized(
  {
    squad: 'Squad',
    waiting: (count: number) => `Squad, ${count} waiting for you`,
    newAsk: (squad: string) => `${squad} needs you`,
    open: (count: number) => `${count} waiting in Ask me`,
    loading: 'Loading…',
    failed: 'The Squad panel could not be shown',
    retry: 'Try again',
    close: 'Close',
  },
  {
    squad: '小队',
    waiting: (count) => `小队，${count} 项等你处理`,
    newAsk: (squad) => `${squad} 需要你处理`,
    open: (count) => `“问我”中有 ${count} 项在等待`,
    loading: '加载中…',
    failed: '无法显示小队面板',
    retry: '重试',
    close: '关闭',
  },
)
