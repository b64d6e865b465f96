import { afterEach, expect, test, vi } from 'vitest'
import { connectDsh } from './client.ts'

const pageWith = (list, sessions = {}, services = {}) =>
  connectDsh({ sessions: { list: { getSnapshot: () => list }, ...sessions }, get: (name) => services[name] })

afterEach(() => vi.unstubAllGlobals())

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

test('turning to another main panel is told, and resizing a column is not', () => {
  let notify
  let activePanelId = null
  const panelInfo = { subscribe: (listener) => (notify = listener), getSnapshot: () => ({ activePanelId }) }
  const listener = vi.fn()
  pageWith({ byId }, {}, { layout: { panelInfo } }).onPanelChange(listener)
  notify()
  expect(listener).not.toHaveBeenCalled()
  activePanelId = 'plugins'
  notify()
  expect(listener).toHaveBeenCalledOnce()
})

test('the sidebar is put away only while it is an open drawer', () => {
  const layout = { toggleSidebar: vi.fn() }
  const { closeDrawer } = pageWith({ byId }, {}, { layout })
  vi.stubGlobal('document', { querySelector: () => null })
  closeDrawer()
  expect(layout.toggleSidebar).not.toHaveBeenCalled()
  vi.stubGlobal('document', { querySelector: () => ({}) })
  closeDrawer()
  expect(layout.toggleSidebar).toHaveBeenCalledOnce()
})
