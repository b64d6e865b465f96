import { Plus, X } from 'lucide-react'
import { useState } from 'react'
import type { Check } from '../../src-host/contract/review.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Input } from '../ui/fields.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './task.module.css'

interface CheckDraft {
  command: string
  covers: string
}

export const toDrafts = (checks: Check[]): CheckDraft[] =>
  checks.map(({ command, covers = [] }) => ({ command, covers: covers.join(', ') }))

export const toChecks = (drafts: CheckDraft[]): Check[] =>
  drafts.filter(({ command }) => command.trim()).map(({ command, covers }) => ({ command, covers: numbersIn(covers) }))

/** "1, 3" and "1-3", in any script's digits and commas. */
function numbersIn(typed: string): number[] | undefined {
  const numbers = [...typed.normalize('NFKC').matchAll(/(\d{1,3})(?:\s*[-–~]\s*(\d{1,3}))?/g)].flatMap(
    ([, from, to = from]) =>
      Array.from({ length: Math.max(Number(to) - Number(from), 0) + 1 }, (_, step) => Number(from) + step),
  )
  return numbers.length > 0 ? numbers : undefined
}

interface ChecksProps {
  label: string
  hasCriteria: boolean
  value: CheckDraft[]
  onChange: (value: CheckDraft[]) => void
}

export function ChecksField({ label, hasCriteria, value, onChange }: ChecksProps) {
  const t = useText(text)
  const [added, setAdded] = useState(-1)
  function add(): void {
    setAdded(value.length)
    onChange([...value, { command: '', covers: '' }])
  }
  return (
    <fieldset className={css.checks}>
      <legend>{label}</legend>
      {value.map((check, index) => (
        <div key={index} className={css.check}>
          <Input
            rows={1}
            autoFocus={index === added}
            spellCheck={false}
            className={css.command}
            aria-label={t.command(index + 1)}
            placeholder={t.commandHint}
            value={check.command}
            onChange={(command) => onChange(value.with(index, { ...check, command }))}
          />
          {(hasCriteria || check.covers) && (
            <Input
              className={css.covers}
              aria-label={t.covers(index + 1)}
              placeholder={t.coversHint}
              value={check.covers}
              onChange={(covers) => onChange(value.with(index, { ...check, covers }))}
            />
          )}
          <IconButton icon={X} label={t.removeCheck(index + 1)} onClick={() => onChange(value.toSpliced(index, 1))} />
        </div>
      ))}
      <Button icon={Plus} onClick={add}>
        {t.addCheck}
      </Button>
    </fieldset>
  )
}
