import { hash } from 'node:crypto'
import { SquadError } from '../../contract/errors.ts'
import type { Finding, FindingCode, Preflight } from '../../contract/plans.ts'

type Draft = Pick<Finding, 'message'> & Partial<Pick<Finding, 'subject' | 'tasks'>>

/** Collects what preflight finds. The same fault in several tasks is one finding. */
export class Findings implements Preflight {
  readonly errors: Finding[] = []
  readonly warnings: Finding[] = []

  error(code: FindingCode, draft: Draft): undefined {
    add(this.errors, code, draft)
  }

  warn(code: FindingCode, draft: Draft): void {
    add(this.warnings, code, draft)
  }

  /** Turns a refusal by the rule that will apply at the start into an error now. */
  attempt<Value>(code: FindingCode, about: Omit<Draft, 'message'>, rule: () => Value): Value | undefined {
    try {
      return rule()
    } catch (error) {
      if (!(error instanceof SquadError)) throw error
      return this.error(code, { ...about, message: error.message })
    }
  }
}

function add(findings: Finding[], code: FindingCode, { message, subject = '', tasks = [] }: Draft): void {
  const twin = findings.find((known) => known.message === message)
  if (twin) twin.tasks = [...new Set([...twin.tasks, ...tasks])]
  else findings.push({ id: hash('sha256', message).slice(0, 12), code, message, subject, tasks })
}
