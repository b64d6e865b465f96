import type { Card } from '../../src-host/contract/task.ts'

/** Whether a worker is in the middle of the task. */
export const isHeld = ({ status }: Card): boolean => status === 'running' || status === 'waiting'
