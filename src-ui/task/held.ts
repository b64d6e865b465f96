import type { Card, TaskStatus } from '../../src-host/contract/task.ts'

export const HELD_STATUSES: readonly TaskStatus[] = ['running', 'waiting']

/** Whether a worker is in the middle of the task. */
export const isHeld = ({ status }: Card): boolean => HELD_STATUSES.includes(status)
