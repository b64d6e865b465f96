import { useEffect, useState } from 'react'
import type { StreamMessage } from '../../src-host/contract/squad.ts'
import { useStream } from '../api/live.ts'
import { useSquadName } from '../api/queries.ts'
import { Announcement } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'

/** Tells screen readers of the tasks that end, which others see move on the board. */
export function Announcer() {
  const t = useText(text)
  const stream = useStream()
  const squad = useSquadName()
  const [words, announce] = useState('')
  useEffect(() => {
    function tell(message: StreamMessage): void {
      if (message.type !== 'change' || message.squad !== squad) return
      const ended = message.events.filter(({ type }) => type === 'task.completed' || type === 'task.failed')
      if (ended.length > 3) return announce(t.manyEnded(ended.length))
      const sentences = ended.map(({ type, task }) => {
        const name = `#${task} ${message.cards?.find(({ id }) => id === task)?.title ?? ''}`
        return type === 'task.failed' ? t.taskFailed(name) : t.taskDone(name)
      })
      if (sentences.length > 0) announce(sentences.join(' '))
    }
    return stream.listen(tell)
  }, [stream, squad, t])
  return <Announcement polite>{words}</Announcement>
}
