import { expect, test } from 'vitest'
import { connectDsh } from './client.ts'

const pageWith = (list, sessions = {}, services = {}) =>
  connectDsh({ sessions: { list: { getSnapshot: () => list }, ...sessions }, get: (name) => services[name] })

const byId = { a: { id: 'a', retainedBy: { sidebar: 1 } }, b: { id: 'b', retainedBy: { mainView: 1 } } }

test("the chat on screen is the list's current one, or else the one that the main view holds", () => {
  expect(pageWith({ current: 'a', byId: { a: { id: 'a' } } }).currentChat.get()).toBe('a')
  expect(pageWith({ byId }).currentChat.get()).toBe('b')
  expect(pageWith({ byId: { a: byId.a } }).currentChat.get()).toBeUndefined()
})

test('a chat opens through whichever navigation the page has, in front of any other panel', () => {
  const calls = []
  const open = (id) => calls.push(`open ${id}`)
  const layout = { selectPanel: (id) => calls.push(`panel ${id}`) }
  const uiWorkspace = { openSession: (id) => calls.push(`workspace ${id}`) }
  pageWith({ byId }, { open }, { layout: {} }).openChat('a')
  pageWith({ byId }, { open }, { layout, uiWorkspace: {} }).openChat('b')
  pageWith({ byId }, {}, { layout, uiWorkspace }).openChat('a')
  expect(calls).toEqual(['open a', 'open b', 'panel null', 'workspace a'])
})
