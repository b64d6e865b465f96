import { useWorker } from '../api/queries.ts'
import { lookUp, spellOut } from '../ui/format.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

/** What a worker is doing this second, such as "Running npm test". */
export function useActivityText(name: string | null): string | null {
  const t = useText(text)
  const worker = useWorker(name)
  if (!worker?.activity) return null
  const { activity, project } = worker
  if (activity.kind === 'thinking') return t.thinking
  return `${lookUp(t.tools, activity.tool) ?? spellOut(activity.tool)} ${activity.target.replace(`${project}/`, '')}`
}
