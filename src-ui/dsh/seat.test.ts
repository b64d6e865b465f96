import { expect, test } from 'vitest'
import { addMainPanel, belongsInMain, createSeat } from './seat.ts'

const KINDS = { main: 'keyed', 'sidebar.panellist': 'list', 'sidebar.panellist.trailing': 'list' }
const LATEST = Object.keys(KINDS)

/** DSH's slots and layout from 0.1.5 on, with their refusals. Showing a main panel mounts it, as React would. */
function pageWith(slots) {
  const declared = new Map(slots.map((name) => [name, new Set()]))
  const waiting = new Set()
  const ids = (name) => [...(declared.get(name) ?? [])]
  let active = null
  let leave

  function selectPanel(id) {
    if (id !== null && !ids('main').includes(id)) throw new Error(`No main panel ${id}.`)
    if (id === active) return
    active = id
    leave?.()
    leave = id === 'dsh-squad' ? seat.enterMain() : undefined
  }
  function register({ name, ...options }) {
    const entries = declared.get(name)
    const id = KINDS[name] === 'keyed' ? options.key : options.id
    if (!entries || id === undefined || entries.has(id)) throw new Error(`${name} refuses ${id}.`)
    entries.add(id)
    return () => {
      entries.delete(id)
      if (name === 'main' && active === id) selectPanel(null)
    }
  }
  function inject(name, callback) {
    let undos
    const undo = () => {
      for (const step of undos?.toReversed() ?? []) step()
      undos = undefined
    }
    const reconcile = () => (declared.has(name) ? (undos ??= callback()) : undo())
    waiting.add(reconcile)
    reconcile()
    return () => (waiting.delete(reconcile), undo())
  }
  function change(edit) {
    edit()
    for (const reconcile of waiting) reconcile()
  }

  const ctx = { slots: { inject, register }, get: () => (declared.has('main') ? { selectPanel } : {}) }
  const seat = createSeat(ctx)
  addMainPanel(ctx, seat, { label: () => 'Squad' })
  return {
    seat,
    selectPanel,
    addPanel: (key) => register({ name: 'main', key }),
    declare: (name) => change(() => declared.set(name, new Set())),
    withdraw: (name) => change(() => declared.delete(name)),
    active: () => active,
    entries() {
      const { hasRow, hasRowEnd } = seat.state.getState()
      const rows = ids('sidebar.panellist').map(() => (hasRowEnd ? 'row' : 'row, count on its icon'))
      return hasRow ? rows : [...rows, 'footer']
    },
    panel() {
      const state = seat.state.getState()
      expect(belongsInMain(state)).toBe(active === 'dsh-squad')
      return state.size && `${state.size} in ${belongsInMain(state) ? 'main' : 'overlay'}`
    },
  }
}

test('without main panels, the entry is in the footer and both sizes are in the overlay', () => {
  const page = pageWith([])
  expect(page.entries()).toEqual(['footer'])
  for (const size of ['dock', 'workbench']) {
    page.seat.resize(size)
    expect(page.panel()).toBe(`${size} in overlay`)
  }
})

test('there is one entry, in whichever order the slots come and go', () => {
  const page = pageWith([])
  page.declare('sidebar.panellist')
  expect(page.entries()).toEqual(['footer'])
  page.declare('main')
  expect(page.entries()).toEqual(['row, count on its icon'])
  page.declare('sidebar.panellist.trailing')
  expect(page.entries()).toEqual(['row'])
  for (const name of ['sidebar.panellist', 'main']) {
    page.withdraw(name)
    expect(page.entries()).toEqual(['footer'])
    page.declare(name)
    expect(page.entries()).toEqual(['row'])
  }
})

test('the workbench is a main panel, and docking or closing it brings the chat back', () => {
  const page = pageWith(LATEST)
  page.selectPanel('dsh-squad')
  expect(page.panel()).toBe('workbench in main')
  page.seat.resize('dock')
  expect(page.panel()).toBe('dock in overlay')
  page.seat.resize('workbench')
  expect(page.panel()).toBe('workbench in main')
  page.seat.resize(null)
  expect([page.panel(), page.active()]).toEqual([null, null])
})

test('going elsewhere leaves the dock as it was before the workbench, without the focus', () => {
  const page = pageWith(LATEST)
  for (const before of [null, 'dock']) {
    page.seat.resize(before)
    page.selectPanel('dsh-squad')
    page.selectPanel(null)
    expect(page.panel()).toBe(before && 'dock in overlay')
  }
  expect(page.seat.state.getState().restored).toBe(true)
})

test("the dock opens and closes beside another plugin's panel", () => {
  const page = pageWith(LATEST)
  page.addPanel('plugins')
  page.selectPanel('plugins')
  page.seat.show('a task')
  expect(page.panel()).toBe('dock in overlay')
  page.seat.resize(null)
  expect(page.active()).toBe('plugins')
})

test('a link leads into the open workbench, and is not followed again in the dock', () => {
  const page = pageWith(LATEST)
  page.seat.resize('dock')
  page.seat.resize('workbench')
  page.seat.show('a task')
  expect(page.panel()).toBe('workbench in main')
  page.selectPanel(null)
  expect(page.seat.state.getState().destination).toBeUndefined()
})

test('the workbench closes when the layout that holds it goes', () => {
  const page = pageWith(LATEST)
  page.selectPanel('dsh-squad')
  page.withdraw('main')
  expect(page.panel()).toBeNull()
})
