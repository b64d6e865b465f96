/** The orchestrator's next step: start the squad, fan out, then tell the person how the board stands. */
import { basename } from 'node:path'
import { FINISHED_STATUSES, type Card } from '../../src-host/contract/task.ts'
import type { DshClient } from '../harness/client.ts'
import type { ModelRequest } from '../harness/model-request.ts'
import { call, say, type Reply } from '../harness/replies.ts'
import { readCards, readTask } from './board.ts'
import { JOBS, NOTICE, SQUAD, WORKERS } from './story.ts'

const NEXT_STEPS = `The work is on the board. Open **Squad** in the sidebar:

1. In **Ask me**, allow the three projects. Their workers start at once.
2. Drag one of the cards queued for \`api\` to \`api-spare\`.
3. Answer the question from \`web\`. The changelog waits for it.

I'll sum up here when everything is finished.`

export async function orchestratorStep({ tools, toolResults }: ModelRequest, dsh: DshClient): Promise<Reply[]> {
  const refusal = toolResults.find(({ isError }) => isError)
  const cards = await readCards(dsh)
  if (refusal && cards.length === 0) return [say(`The script cannot go on. ${refusal.name} answered: ${refusal.text}`)]
  if (!tools.includes('squad_spawn')) {
    const objective = 'Fix the listed faults in three projects'
    return [
      say(`> ${NOTICE}\n\nThree projects can go side by side, so I'll start a squad.`),
      call('squad_start', { name: SQUAD, objective }),
    ]
  }
  if (cards.length === 0) return fanOut()
  if (toolResults.some(({ name }) => name === 'squad_task_create')) return [say(NEXT_STEPS)]
  const unfinished = cards.filter(({ status }) => !FINISHED_STATUSES.includes(status))
  if (unfinished.length > 0) return [say(progressNote(unfinished))]
  const text = await summary(cards, dsh)
  return [toolResults.some(({ name }) => name === 'squad_finish') ? say(text) : call('squad_finish', { summary: text })]
}

function fanOut(): Reply[] {
  const tasks = JOBS.map(({ key, title, description, assignee, blocked_by, file }) => {
    return { key, title, description, assignee, blocked_by, write_scopes: [file] }
  })
  return [
    say('One worker for each project, a spare for the API, and a task for each fix.'),
    ...WORKERS.map((worker) => call('squad_spawn', worker)),
    call('squad_task_create', { tasks }),
  ]
}

function progressNote(unfinished: Card[]): string {
  const ids = unfinished.map(({ id }) => `#${id}`).join(', ')
  return `Not finished yet: ${ids}. Being scripted, I can't decide anything, so look in **Ask me** and on the board.`
}

async function summary(cards: Card[], dsh: DshClient): Promise<string> {
  const tasks = await Promise.all(cards.map(({ id }) => readTask(dsh, id)))
  const done = tasks.filter(({ status }) => status === 'done').length
  const sections = Map.groupBy(tasks, ({ project }) => project)
    .entries()
    .map(([project, inProject]) => {
      const lines = inProject.map(({ id, title, status, result, attempts }) => {
        const { outcome, worker } = attempts.at(-1) ?? {}
        const what = outcome === 'done' ? `${result?.split('\n')[0]} (\`${worker}\`)` : `${title}: marked ${status}.`
        return `- #${id} ${what}`
      })
      return `**${basename(project)}**, in \`${project}\`\n\n${lines.join('\n')}`
    })
  return [`${done} of ${tasks.length} tasks are done.`, ...sections, `> ${NOTICE}`].join('\n\n')
}
