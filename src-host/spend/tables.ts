import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import type { TableRule } from '../engine/types.ts'
import { LimitsInput } from './limits.ts'

const amount = z.number().min(0)
const amounts = { input: amount, output: amount, cache_read: amount, cache_write: amount, cost: amount }

export const TABLES: TableRule[] = [
  { name: 'spend_requests', checks: amounts },
  { name: 'spend_totals', checks: { ...amounts, requests: amount } },
  { name: 'spend_limits', checks: { limits: input.jsonOf(LimitsInput.required()) } },
  { name: 'spend_errors' },
  { name: 'spend_raises', leftOut: 'leave to spend more is given to one squad' },
  { name: 'spend_trips', leftOut: 'follows the open asks' },
  { name: 'spend_outages', leftOut: "a provider's state at one moment" },
  { name: 'spend_sessions', leftOut: 'sessions stay with the original' },
  { name: 'spend_prices', leftOut: 'shared by every squad' },
]
