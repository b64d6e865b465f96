import type { WorkerView } from '../../src-host/contract/squad.ts'

/** A worker has its session's id from the start, and the session itself only later. */
export const hasChat = ({ status }: WorkerView): boolean => status !== 'needs_consent' && status !== 'starting'
