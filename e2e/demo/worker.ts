/** A worker's next step. With no result to go on, as after a restart or a drag, it reads the file again. */
import type { DshClient } from '../harness/client.ts'
import { taskIn, textOf, toolResultsIn, type ModelRequest, type WireMessage } from '../harness/model-request.ts'
import { call, report, say, type Reply } from '../harness/replies.ts'
import { readTask } from './board.ts'
import { JOBS, OFF_SCRIPT, type Facts, type Job } from './story.ts'

const MAX_FAILED_CALLS = 3
const SHELL = process.platform === 'win32' ? 'pwsh' : 'bash'

export async function workerStep(request: ModelRequest, dsh: DshClient): Promise<Reply[]> {
  const job = JOBS.find(({ title }) => title === request.task?.title)
  if (!job || !request.task) return [report(OFF_SCRIPT, 'blocked')]

  const thisTask = request.messages.slice(request.messages.findLastIndex((message) => taskIn(message)))
  const failures = toolResultsIn(thisTask).filter(({ isError }) => isError)
  if (failures.length >= MAX_FAILED_CALLS) return giveUp(request, `My calls keep failing. ${failures.at(-1)?.text}`)

  const answer = job.question ? chosenOption(request.messages, job.question.options) : ''
  if (answer === undefined) return ask(job, thisTask)
  const facts = { answer, results: job.blocked_by ? await prerequisiteResults(dsh, request.task.id) : [] }

  const last = request.toolResults.at(-1)
  switch (last?.isError ? undefined : last?.name) {
    case 'read':
      return edit(job, facts, request)
    case 'edit':
      return verify(job, facts)
    case SHELL:
      return last?.text.includes('[exit code:')
        ? giveUp(request, `The test fails:\n\n${last.text}`)
        : finish(job, facts)
    default:
      return [say(`I'll start by reading ${job.file}.`), call('read', { file_path: job.file })]
  }
}

function ask({ question }: Job, thisTask: WireMessage[]): Reply[] {
  const hasAsked = toolResultsIn(thisTask).some(({ name }) => name === 'squad_ask')
  const retry = { ...question, question: `I'm scripted, and only understand these options. ${question?.question}` }
  return [say('This is a product decision, so I will ask.'), call('squad_ask', hasAsked ? retry : question)]
}

/** The option named last in a message to this worker. */
function chosenOption(messages: WireMessage[], options: string[]): string | undefined {
  const words = messages.filter(({ role }) => role === 'user').flatMap((message) => textOf(message).split(/\W+/))
  const optionFor = (word: string) => options.find((option) => option.toLowerCase() === word.toLowerCase())
  return words.map(optionFor).findLast(Boolean)
}

async function prerequisiteResults(dsh: DshClient, id: number): Promise<string[]> {
  const { prerequisites } = await readTask(dsh, id)
  const tasks = await Promise.all(prerequisites.map((link) => readTask(dsh, link.id)))
  return tasks.filter(({ status }) => status === 'done').map(({ result, title }) => result?.split('\n')[0] || title)
}

function edit(job: Job, facts: Facts, request: ModelRequest): Reply[] {
  const fix = job.fix(facts)
  if (request.incoming.includes(job.fault)) {
    return [say('I see what to change.'), call('edit', { file_path: job.file, old_string: job.fault, new_string: fix })]
  }
  const isFixed = fix.split('\n').every((line) => request.incoming.includes(line))
  return isFixed ? verify(job, facts) : giveUp(request, `${job.file} is not as the script expects. ${OFF_SCRIPT}`)
}

function verify(job: Job, facts: Facts): Reply[] {
  if (!job.test) return finish(job, facts)
  const command = `node --test ${job.test}`
  return [say('The fix is in. Now its test.'), call(SHELL, { command, description: `Run ${job.test}` })]
}

function finish(job: Job, facts: Facts): Reply[] {
  const summary = job.summary(facts) + (job.test ? `\n\n\`node --test ${job.test}\` passes.` : '')
  return [say('That is done.'), call('squad_report', { status: 'done', summary, artifacts: [job.file] })]
}

/** Reports `blocked`, or just says why if the report itself was refused. */
function giveUp(request: ModelRequest, why: string): Reply[] {
  const last = request.toolResults.at(-1)
  return [last?.name === 'squad_report' && last.isError ? say(why) : report(why, 'blocked')]
}
