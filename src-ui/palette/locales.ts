import { localized } from '../ui/text.ts'

export const text = localized(
  {
    palette: 'Command palette',
    prompt: 'Type a command, or search tasks',
    searching: 'Searching…',
    nothing: 'No command or task matches.',
    goTo: (view: string) => `Go to ${view}`,
    switchTo: (squad: string) => `Switch to squad ${squad}`,
    shortcuts: 'Keyboard shortcuts',
    onACard: [
      { label: 'On a card: open it', keys: 'Enter' },
      { label: 'On a card: pick it up, or drop it', keys: 'Space' },
      { label: 'On a card: select it', keys: 'x' },
      { label: 'On a card: select up to it', keys: 'Shift+x' },
      { label: 'On a card: select its whole lane', keys: '$mod+a' },
      { label: 'On a card: clear the selection', keys: 'Esc' },
    ],
  },
  {
    palette: '命令面板',
    prompt: '输入命令，或搜索任务',
    searching: '搜索中…',
    nothing: '没有匹配的命令或任务。',
    goTo: (view) => `前往${view}`,
    switchTo: (squad) => `切换到小队 ${squad}`,
    shortcuts: '键盘快捷键',
    onACard: [
      { label: '在卡片上：打开', keys: 'Enter' },
      { label: '在卡片上：拿起或放下', keys: 'Space' },
      { label: '在卡片上：选中', keys: 'x' },
      { label: '在卡片上：连续选中到此处', keys: 'Shift+x' },
      { label: '在卡片上：选中整列', keys: '$mod+a' },
      { label: '在卡片上：取消选择', keys: 'Esc' },
    ],
  },
)
