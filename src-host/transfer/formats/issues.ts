import { z } from 'zod'
import { SQUAD_FILE } from '../../contract/transfer.ts'
import { clip, messageOf, paragraphs } from '../../engine/text.ts'
import { meansFinished, refuseIfTooLong, unreadable, type Entry } from './entry.ts'

const Issue = z.object({
  title: z.string(),
  number: z.coerce.number().nullish(),
  body: z.string().nullish(),
  url: z.string().nullish(),
  state: z.string().nullish(),
  closed: z.boolean().nullish(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).nullish(),
})

/** A line of a list may start with a bracket too, as "[bug] Crash" does. */
export const isJson = (text: string): boolean => /^\s*(\[\s*(\{|\]\s*$)|\{\s*["}])/.test(text)

function parse(text: string): unknown[] {
  // `gh --jq '.[]'` writes one object a line.
  const documents = /^\s*\{.*\}[ \t]*\n\s*\{/.test(text) ? text.split('\n').filter((line) => line.trim()) : [text]
  try {
    return documents.flatMap((document) => JSON.parse(document))
  } catch (error) {
    throw unreadable(`This starts like JSON but is not valid: ${clip(messageOf(error), 200)}`)
  }
}

/** The output of `gh issue list --json`. */
export function readIssues(text: string): Iterable<Entry> {
  return refuseIfTooLong(parse(text))
    .values()
    .map((item, index) => {
      const place = `Issue ${index + 1}`
      if (Object(item).format === SQUAD_FILE.format)
        throw unreadable('This file is a whole squad. Use "Import a squad" for it.')
      const { data: issue, error } = Issue.safeParse(item)
      if (!issue) {
        throw unreadable(
          `${place} has no usable "${String(error.issues[0]?.path[0] ?? 'title')}". Use gh issue list --json number,title,body,labels,state,url.`,
        )
      }
      const repository = /([^/]+)\/(?:issues|pull)\/\d+$/.exec(issue.url?.slice(-200) ?? '')?.[1] ?? 'gh'
      return {
        place,
        title: issue.title,
        description: paragraphs(issue.body?.replaceAll('\r\n', '\n').trim(), issue.url),
        key: issue.number ? `${clip(repository, 80)}-${issue.number}` : undefined,
        isFinished: issue.closed ?? meansFinished(issue.state ?? ''),
        labels: issue.labels ?? [],
      }
    })
}
