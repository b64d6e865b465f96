import type { ActivityItem } from '../../src-host/contract/activity.ts'
import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'
import { lookUp, spellOut } from '../ui/format.ts'
import { useText, type Localized } from '../ui/text.ts'
import { events } from './events.ts'
import { text } from './locales.ts'

function timeTextIn(language: Language) {
  const format = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(language, options).format
  return {
    day: format({ dateStyle: 'full' }),
    clock: format({ timeStyle: 'short', hourCycle: 'h23' }),
    moment: format({ month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }),
  }
}

/** A formatter is slow to make, so all lines share them. */
const timeTexts: Partial<Localized<ReturnType<typeof timeTextIn>>> = {}
const sharedTimeText = (language: Language) => (timeTexts[language] ??= timeTextIn(language))

export const useTimeText = () => sharedTimeText(useLanguage())

export function useTopicName(): (topic: string) => string {
  const { topics } = useText(text)
  return (topic) => lookUp(topics, topic) ?? spellOut(topic)
}

/** What was done, as the words before and after its task. A type with no wording is spelled out from its name. */
export function useDeed(): (item: ActivityItem) => [string, string] {
  const t = useText(text)
  const wordings = useText(events)
  const topicName = useTopicName()
  return ({ type, worker, task }) => {
    const [topic = '', ...deed] = type.split('.')
    const spelled = `· ${topicName(topic)}: ${deed.join(' ').replaceAll('_', ' ')}${worker ? ' ({worker})' : ''}`
    const wording = lookUp(wordings, type) ?? spelled
    const [before = '', after = ''] = wording
      .split('{task}')
      .map((part) => part.replace('{worker}', () => worker ?? t.nobody))
    return [before + (task !== null && !wording.includes('{task}') ? t.colon : ''), after]
  }
}
