/** Statistics, units and verdicts. */
import { blocks, table } from '../reference/markdown.ts'
import type { Reading } from './probe-plugin.ts'

export const LONGEST_STALL_MS = 50

export interface Options {
  rounds: number
  /** The largest board, in tasks. */
  largest: number
  /** A tarball of dsh-agent-teams. */
  rival: string | undefined
}

/** Runs its workloads, and gives their figures as Markdown. */
export type Section = (options: Options) => Promise<string>

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2
}

/** The run that has the median of one figure, or the higher of two. */
export const middle = <Run>(runs: Run[], figure: keyof Run) =>
  runs.toSorted((a, b) => Number(a[figure]) - Number(b[figure]))[runs.length >> 1] as Run

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** One after another. */
export async function repeat<Result>(times: number, work: (index: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = []
  for (let index = 0; index < times; index++) results.push(await work(index))
  return results
}

export const count = (value: number) => Math.round(value).toLocaleString('en-US')
export const ratio = (value: number) => `${value.toFixed(2)}×`
export const bytes = (value: number) => `${count(value)} B`
export const kilobytes = (value: number) => `${(value / 1e3).toFixed(1)} kB`
export const megabytes = (value: number) => `${(value / 1e6).toFixed(value < 1e7 ? 2 : 1)} MB`

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`
}

export const stall = ({ stallMs, stallCpuMs }: Pick<Reading, 'stallMs' | 'stallCpuMs'>) =>
  `${duration(stallMs)} (${count(stallCpuMs)} CPU)`

/** `floorMeets` is whether a floor that does the same work met the target in the same run. */
export function verdict(isMet: boolean, floorMeets = true): string {
  if (isMet) return 'met'
  return floorMeets ? '**missed**' : '**missed**, as by the floor'
}

/** The cells for the target and the result, for a figure that may not pass a limit. */
export const atMost = (value: number, limit: number, unit: (value: number) => string) => [
  unit(limit),
  verdict(value <= limit),
]

export const figures = (title: string, note: string, head: string[], rows: string[][]) =>
  blocks(`### ${title}`, note, table(head, rows))
