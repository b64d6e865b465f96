import { SquareKanban } from 'lucide-react'
import type { ToolUse } from '../dsh/client.ts'
import { useText } from '../ui/text.ts'
import { CallRow } from './CallRow.tsx'
import css from './chat.module.css'
import { describeCall, type Subject } from './describe-call.ts'
import { text, toolTitles } from './locales.ts'

export type SquadTool = keyof typeof toolTitles.en

export const SQUAD_TOOLS = Object.keys(toolTitles.en) as SquadTool[]

/** A call of one of Squad's tools, with links to the tasks and workers that it concerns. */
export function ToolCard({ call, onOpen }: { call: ToolUse; onOpen: (subject: Subject) => void }) {
  const t = useText(text)
  const { tool, result, state } = call
  const { links, more, gist } = describeCall(tool, call.arguments, state ? undefined : result)
  return (
    <CallRow
      icon={SquareKanban}
      title={useText(toolTitles)[tool as SquadTool]}
      gist={state === 'failed' ? (result ?? '').replace(/^Error: /, '') : gist}
      state={state}
      details={[call.arguments, result]}
      links={
        <>
          {links.map(({ title, ...subject }, index) => (
            <button key={index} className={css.link} title={title} onClick={() => onOpen(subject)}>
              {'task' in subject ? `#${subject.task}` : subject.worker} {title}
            </button>
          ))}
          {more > 0 && <span>{t.more(more)}</span>}
        </>
      }
    />
  )
}
