import { expect, test, vi } from 'vitest'
import { observeChats } from './chats.ts'

function source(value) {
  const listeners = new Set()
  return {
    getSnapshot: () => value,
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
  }
}

function chatsOf(rows, services = {}) {
  const byId = Object.fromEntries(rows.map((row) => [row.id, row]))
  return observeChats({ sessions: { list: source({ byId }) }, get: (name) => services[name] })
}

const those = (chats, flag) => chats.get().flatMap((chat) => (chat[flag] ? chat.id : []))

test('a chat is waiting if its row says so', () => {
  expect(those(chatsOf([{ id: 'a', pendingInteraction: 'question' }, { id: 'b' }]), 'waiting')).toEqual(['a'])
})

test('where rows do not say, waiting follows the pending interactions', () => {
  const pendingInteractions = source(new Map())
  const chats = chatsOf([{ id: 'a' }, { id: 'b' }], { uiSession: { pendingInteractions } })
  const listener = vi.fn()
  const stop = chats.subscribe(listener)
  expect(those(chats, 'waiting')).toEqual([])
  pendingInteractions.set(new Map([['b', { kind: 'approval' }]]))
  expect(those(chats, 'waiting')).toEqual(['b'])
  stop()
  pendingInteractions.set(new Map())
  expect(listener).toHaveBeenCalledOnce()
})

test('subagents, side chats and blank chats are not in the sidebar', () => {
  const chats = chatsOf([
    { id: 'plain' },
    { id: 'rewound', origin: 'rewind', parentId: 'plain' },
    { id: 'child', origin: 'subagent', parentId: 'plain' },
    { id: 'aside', origin: 'side', parentId: 'plain' },
    { id: 'new', blank: true },
  ])
  expect(those(chats, 'inSidebar')).toEqual(['plain', 'rewound'])
  expect(those(chats, 'parent')).toEqual(['child'])
})

test('the list stays the same object until a chat is archived', () => {
  const archivedSessionIds = []
  const list = source({ archivedSessionIds })
  const chats = chatsOf([{ id: 'a' }, { id: 'b' }], { workspaces: { list } })
  const before = chats.get()
  list.set({ archivedSessionIds })
  expect(chats.get()).toBe(before)
  list.set({ archivedSessionIds: ['a'] })
  expect(those(chats, 'inSidebar')).toEqual(['b'])
})
