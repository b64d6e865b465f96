import { z } from 'zod'
import { Settings, type DefaultName, type Defaults, type DefaultsView } from '../contract/settings.ts'
import { defineFeature, defineGlobalCommand, defineGlobalQuery } from '../engine/define.ts'
import type { Core } from '../engine/types.ts'

const { tick_ms: _tick, banner: _banner, ...FIELDS } = Settings.shape
const NAMES = Object.keys(FIELDS) as DefaultName[]

/** A row that the schema refuses is passed over, so that the config or the built-in default applies. */
function saved({ db }: Core): Partial<Defaults> {
  const rows = db.all<{ name: DefaultName; value: number }>('SELECT name, value FROM settings')
  const valid = rows.filter(({ name, value }) => NAMES.includes(name) && FIELDS[name].safeParse(value).success)
  return Object.fromEntries(valid.map(({ name, value }) => [name, value]))
}

function describe(core: Core): DefaultsView {
  return {
    items: NAMES.map((name) => {
      const { minValue, maxValue } = FIELDS[name].unwrap()
      const range = { minimum: Number(minValue), maximum: Number(maxValue) }
      return { name, value: core.settings[name], configured: core.configured[name], ...range }
    }),
  }
}

const settingsQuery = defineGlobalQuery({
  path: 'settings',
  description: 'Each default of the settings page: its `value`, its range, and what is `configured` beneath it.',
  input: z.strictObject({}),
  run: describe,
})

const save = defineGlobalCommand({
  name: 'settings_save',
  description:
    'Change [settings](configuration.md#settings) for every squad, at once. They override the config; null goes back to it.',
  input: z.strictObject(Object.fromEntries(NAMES.map((name) => [name, FIELDS[name].unwrap().nullish()]))),
  async run(core, changes) {
    await core.changeSettings(() => {
      for (const [name, value] of Object.entries(changes)) {
        if (value === null) core.db.run('DELETE FROM settings WHERE name = ?', name)
        else if (value !== undefined) core.db.run('REPLACE INTO settings VALUES (?, ?)', name, value)
      }
    })
    return describe(core)
  },
})

export const settings = defineFeature({
  name: 'settings',
  migrations: ['CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;'],
  tables: [{ name: 'settings', leftOut: 'shared by all squads' }],
  savedSettings: [saved],
  globalQueries: [settingsQuery],
  globalCommands: [save],
})
