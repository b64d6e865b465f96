import { useState } from 'react'
import { useDefaults, useHealth } from '../api/queries.ts'
import { Health } from '../health/Health.tsx'
import { text as healthText } from '../health/locales.ts'
import { desktopNotifications } from '../ui/desktop-notifications.ts'
import { Checkbox } from '../ui/fields.tsx'
import { Loaded, Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { DefaultsForm } from './DefaultsForm.tsx'
import { text } from './locales.ts'
import css from './settings.module.css'

/** Squad's page in DSH's settings. */
export function SettingsPage() {
  const t = useText(text)
  const defaults = useDefaults()
  const stopped = useHealth().data?.problems.some(({ code }) => code === 'not_running')
  return (
    <div data-squad className={css.page}>
      <h2>{t.squad}</h2>
      <section>
        <h3>{t.notifications}</h3>
        <NotificationSwitch />
      </section>
      {!stopped && (
        <section>
          <h3>{t.defaults}</h3>
          <p className={css.hint}>{t.defaultsHint}</p>
          <Loaded query={defaults}>{({ items }) => <DefaultsForm items={items} />}</Loaded>
        </section>
      )}
      <section>
        <h3>{useText(healthText).health}</h3>
        <Health />
      </section>
    </div>
  )
}

function NotificationSwitch() {
  const t = useText(text)
  const [on, setOn] = useState(desktopNotifications.isOn)
  const [blocked, setBlocked] = useState(false)
  async function turn(wanted: boolean): Promise<void> {
    setOn(wanted)
    if (wanted && desktopNotifications.permission() === 'default') await Notification.requestPermission()
    desktopNotifications.turn(wanted)
    setOn(desktopNotifications.isOn())
    setBlocked(wanted && !desktopNotifications.isOn())
  }
  return (
    <>
      <Checkbox label={t.notify} checked={on} onChange={(wanted) => void turn(wanted)} />
      <p className={css.hint}>{t.notifyHint}</p>
      {blocked && <Notice tone="amber">{t.blocked}</Notice>}
    </>
  )
}
