import { FileDiff } from 'lucide-react'
import type { AskView } from '../../src-host/contract/squad.ts'
import type { AskKind, AskText } from '../shell/feature.ts'
import { Button } from '../ui/Button.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Excerpt, Verbatim } from '../ui/marks.tsx'
import { localized, useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './review.module.css'
import { useOpenedReview } from './state.ts'

export function OpenReview({ id }: { id: number }) {
  const [, open] = useOpenedReview()
  return (
    <Button icon={FileDiff} className={css.start} onClick={() => open(id)}>
      {useText(text).openReview}
    </Button>
  )
}

function Detail({ ask: { kind, detail, task } }: { ask: AskView }) {
  return (
    <>
      {detail && <Excerpt>{kind === 'review' ? <Markdown>{detail}</Markdown> : <Verbatim>{detail}</Verbatim>}</Excerpt>}
      {task && <OpenReview id={task.id} />}
    </>
  )
}

const words = localized<AskText>
const FAILURE_OPTIONS = localized(
  { retry: 'Send back', recheck: 'Run again', override: 'Accept anyway' },
  { retry: '退回', recheck: '重新运行', override: '仍然接受' },
)

export const ASKS: Record<string, AskKind> = {
  review: {
    text: words(
      {
        title: 'Review',
        question: () => 'Accept this work, or write what must change.',
        options: { accept: 'Accept' },
      },
      { title: '审核', question: () => '接受这项工作，或写下需要修改之处。', options: { accept: '接受' } },
    ),
    Detail,
  },
  checks_failed: {
    text: words(
      {
        title: 'Checks failed',
        question: ({ params }) =>
          `Its checks still fail after ${params.failures} ${params.failures === 1 ? 'try' : 'tries'}.`,
        options: FAILURE_OPTIONS.en,
      },
      {
        title: '检查未通过',
        question: ({ params }) => `尝试 ${params.failures} 次后，检查仍未通过。`,
        options: FAILURE_OPTIONS.zh,
      },
    ),
    Detail,
  },
  checks_not_run: {
    text: words(
      {
        title: 'Checks could not run',
        question: () => 'This says nothing about the work. Mend the cause or edit the checks, then run them again.',
        options: FAILURE_OPTIONS.en,
      },
      {
        title: '检查无法运行',
        question: () => '这与工作本身无关。请排除原因或修改检查，然后重新运行。',
        options: FAILURE_OPTIONS.zh,
      },
    ),
    Detail,
  },
  isolation_offer: {
    text: words(
      {
        title: 'Work in parallel?',
        question: () =>
          'Writers are taking turns in this git repository. With a checkout each they work at once, and you merge their accepted work with one button.',
        options: { isolate: 'Give each a checkout', share: 'Keep taking turns' },
      },
      {
        title: '要并行工作吗？',
        question: () => '成员正在此 git 仓库中轮流修改。各用一个工作副本即可同时进行，之后你一键合并已接受的工作。',
        options: { isolate: '各用一个工作副本', share: '继续轮流' },
      },
    ),
  },
}
