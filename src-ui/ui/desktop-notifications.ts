const PREFERENCE = 'dsh-squad:notify'

/** The choice is kept in the browser, as its permission is. */
export const desktopNotifications = {
  permission: () => ('Notification' in window ? Notification.permission : 'denied'),
  isOn: () => desktopNotifications.permission() === 'granted' && localStorage.getItem(PREFERENCE) === 'on',
  turn: (on: boolean) => localStorage.setItem(PREFERENCE, on ? 'on' : 'off'),
}
