import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { SCHEDULE_KINDS, SCHEDULE_LIMITS } from '../contract/schedules.ts'
import type { TableRule } from '../engine/types.ts'
import { canonicalZone, nextRuns } from './timing.ts'

const time = z.string().regex(/^\d\d:\d\d$/)
const Timing = z.discriminatedUnion('type', [
  z.object({ type: z.literal('at'), at: z.number().min(0).max(8e15) }),
  z.object({ type: z.literal('every'), ms: z.number().min(SCHEDULE_LIMITS.shortestIntervalMs) }),
  z.object({ type: z.literal('daily'), time }),
  z.object({ type: z.literal('weekly'), days: z.array(z.number().int().min(0).max(6)).min(1), time }),
  z.object({ type: z.literal('cron'), pattern: input.line(200) }),
])

export const TABLES: TableRule[] = [
  {
    name: 'schedules',
    checks: {
      kind: z.enum(SCHEDULE_KINDS),
      timing: input.jsonOf(Timing),
      time_zone: z.string().transform(canonicalZone),
      text: z.string().max(SCHEDULE_LIMITS.textCharacters),
    },
    reset: ({ state }) => ({
      state: state === 'ended' ? state : 'paused',
      upcoming: '[]',
      notice_id: null,
      seen_seq: 0,
      reported: '[]',
    }),
    // Throws now for a timing that could not be resumed later.
    added: ({ now }, row) => void nextRuns(JSON.parse(String(row.timing)), { now, timeZone: String(row.time_zone) }, 1),
  },
  { name: 'schedule_runs', through: 'schedule_id', refs: { schedule_id: 'schedules' } },
  { name: 'schedule_tallies', leftOut: "follows the orchestrator's chat" },
]
