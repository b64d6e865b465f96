/**
 * The entry of `lib/rest.js`: what the board's first frame can do without. The panel reaches it through
 * ui/deferred.tsx. A file that the panel imports directly ends up in `lib/panel.js` instead.
 */
// This tells the build to leave what the two share in panel.js.
import './panel.tsx'

export const BUILD = __SQUAD_BUILD__

export { Dialog } from '@base-ui/react/dialog'
export { Select } from '@base-ui/react/select'

export { Activity } from './activity/Activity.tsx'
export { CardMenuItems } from './board/CardMenu.tsx'
export { Dragging } from './board/Dragging.tsx'
export { Memory } from './memory/Memory.tsx'
export { ObjectiveItems } from './objective/objective-dialogs.tsx'
export { Palette, Sheet } from './palette/Palette.tsx'
export { Panes } from './panes/Panes.tsx'
export { Plans, WaitingPlans } from './plans/Plans.tsx'
export { EvidenceSection } from './review/Evidence.tsx'
export { Reviews } from './review/Reviews.tsx'
export { TermsFields } from './review/TermsFields.tsx'
export { Roster } from './roster/Roster.tsx'
export { SetupMenuItems } from './roster/worker-setup.tsx'
export { CheckInItem, StartLaterItem } from './schedules/menu-items.tsx'
export { Schedules } from './schedules/Schedules.tsx'
export { SettingsPage } from './settings/SettingsPage.tsx'
export { Spend } from './spend/Spend.tsx'
export { TaskDrawer } from './task/TaskDrawer.tsx'
export { ImportSquadDialog } from './transfer/ImportSquad.tsx'
export { ImportTasksDialog } from './transfer/ImportTasks.tsx'
export { LiveMenu, MenuItem, MenuSeparator, Submenu } from './ui/live-menu.tsx'
