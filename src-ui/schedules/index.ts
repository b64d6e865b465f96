import type { Feature, WaitTexts } from '../shell/feature.ts'
import { deferred, deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { LaneHeartbeat, SquadHeartbeat } from './HeartbeatSwitch.tsx'
import { formatMoment } from './time.ts'

export const schedules: Feature = {
  name: 'schedules',
  views: [{ id: 'schedules', label: localized('Schedules', '定时'), order: 50, Component: deferredView('Schedules') }],
  HeaderWidget: SquadHeartbeat,
  LaneControl: LaneHeartbeat,
  WorkerMenuItems: deferred('CheckInItem'),
  CardMenuItems: deferred('StartLaterItem'),
  waitReasons: localized<WaitTexts>(
    { scheduled: ({ at }) => `Starts ${formatMoment(at, 'en')}` },
    { scheduled: ({ at }) => `${formatMoment(at, 'zh')} 开始` },
  ),
}
