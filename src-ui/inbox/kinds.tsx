import type { AskView } from '../../src-host/contract/squad.ts'
import type { AskKind, AskText } from '../shell/feature.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Excerpt, Verbatim } from '../ui/marks.tsx'
import { localized } from '../ui/text.ts'

export function Words({ ask }: { ask: AskView }) {
  return ask.detail ? (
    <Excerpt>
      <Markdown>{ask.detail}</Markdown>
    </Excerpt>
  ) : null
}

function CommandAndReason({ ask: { detail, params } }: { ask: AskView }) {
  return (
    <>
      {detail && <Verbatim>{detail}</Verbatim>}
      {params.reason && <Excerpt>{params.reason}</Excerpt>}
    </>
  )
}

const text = localized<AskText>

export const CORE_ASKS: Record<string, AskKind> = {
  question: { text: text({ title: 'Question' }, { title: '提问' }), Detail: Words },
  project_consent: {
    text: text(
      { title: 'New project', question: () => 'Let workers change files and run commands in this folder?' },
      { title: '新项目', question: () => '允许成员在此文件夹中修改文件并运行命令吗？' },
    ),
  },
  permission: {
    text: text(
      { title: 'Permission', question: (ask) => `Allow this use of ${ask.params.tool}, once?` },
      { title: '权限请求', question: (ask) => `允许这一次 ${ask.params.tool} 调用吗？` },
    ),
    Detail: CommandAndReason,
  },
  report_incomplete: {
    text: text(
      {
        title: 'Not finished',
        question: ({ params }) =>
          params.status === 'blocked' ? 'The worker says it is blocked.' : 'The worker did only part of the task.',
      },
      {
        title: '未完成',
        question: ({ params }) => (params.status === 'blocked' ? '成员表示遇到了阻碍。' : '成员只完成了部分任务。'),
      },
    ),
    Detail: Words,
  },
  silent: {
    text: text(
      { title: 'No report', question: () => 'The worker stopped without a report, even after a reminder.' },
      { title: '没有汇报', question: () => '成员停了下来，提醒之后仍未汇报。' },
    ),
    Detail: Words,
  },
  interrupted: {
    text: text(
      {
        title: 'Interrupted',
        question: ({ params }) => `This task has been interrupted ${params.times} times. Go on with it?`,
      },
      { title: '已中断', question: ({ params }) => `此任务已中断 ${params.times} 次，要继续吗？` },
    ),
  },
  task_failed: {
    text: text(
      { title: 'Task failed', question: () => 'This task failed. What should happen next?' },
      { title: '任务失败', question: () => '此任务失败了，接下来怎么办？' },
    ),
  },
  prerequisite_cancelled: {
    text: text(
      {
        title: 'Prerequisite cancelled',
        question: () => 'This task was cancelled, but others depend on it.',
        options: { retry: 'Reopen it' },
      },
      { title: '前置任务已取消', question: () => '此任务已取消，但还有任务依赖它。', options: { retry: '重新打开' } },
    ),
  },
  worker_unavailable: {
    text: text(
      {
        title: 'Worker unavailable',
        question: ({ params }) => `The chat or folder of ${params.worker} could not be opened.`,
      },
      { title: '成员不可用', question: ({ params }) => `无法打开 ${params.worker} 的对话或文件夹。` },
    ),
  },
  orchestrator_unavailable: {
    text: text(
      {
        title: 'Orchestrator unavailable',
        question: () =>
          'Its chat can’t be woken. Workers carry on, and any chat can take over with /squad and the squad’s name.',
        options: { detach: 'Go on without it' },
      },
      {
        title: '协调者不可用',
        question: () => '无法唤醒协调者的对话。成员会继续工作；在任一对话中输入 /squad 加小队名称即可接管。',
        options: { detach: '不用协调者，继续' },
      },
    ),
  },
  takeover: {
    text: text(
      { title: 'New orchestrator', question: () => 'A chat in this folder wants to take over the squad. Let it?' },
      { title: '更换协调者', question: () => '此文件夹中的一个对话想接管小队，允许吗？' },
    ),
  },
}
