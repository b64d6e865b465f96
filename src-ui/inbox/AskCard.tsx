import { X } from 'lucide-react'
import type { MouseEvent } from 'react'
import type { AskView } from '../../src-host/contract/squad.ts'
import { useCommand } from '../api/commands.ts'
import { useSquadName } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import { useFeatures } from '../shell/Contributions.tsx'
import type { AnswerProps, AskKind, AskText } from '../shell/feature.ts'
import { showTask } from '../shell/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Composer } from '../ui/fields.tsx'
import { lookUp, spellOut, useActorName, useElapsed, useErrorMessage, useTaskList } from '../ui/format.ts'
import { useDraft } from '../ui/hooks.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Avatar, Verbatim } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import css from './inbox.module.css'
import { text } from './locales.ts'

function useAskKind(name: string): Omit<AskKind, 'text'> & AskText {
  const language = useLanguage()
  const kind = useFeatures()
    .map((feature) => lookUp(feature.asks, name))
    .findLast(Boolean)
  return { title: spellOut(name), ...kind, ...kind?.text[language] }
}

/** An answered ask makes way for the next, which the second half of a double click would answer unread. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation()
}

export function AskCard({ ask }: { ask: AskView }) {
  const t = useText(text)
  const { title, question, Detail = VerbatimDetail, Answers = OptionsAndText } = useAskKind(ask.kind)
  const asker = useActorName()(ask.asker)
  const age = useElapsed(ask.created_at)
  const taskList = useTaskList()
  const errorMessage = useErrorMessage()
  const answer = useCommand('ask_answer')
  const dismiss = useCommand('ask_dismiss')
  const busy = [answer, dismiss].some((command) => command.isPending || command.isSuccess)
  const error = answer.error ?? dismiss.error
  const { task } = ask
  const ownWords = ask.kind === 'question'
  return (
    <article onClickCapture={ignoreSecondClick} className={css.ask} aria-label={`${title}: ${asker}`} aria-busy={busy}>
      <div className={css.heading}>
        {ownWords && <Avatar name={ask.asker} size={22} />}
        <p>
          <strong>{ownWords ? asker : title}</strong> <span title={asker}>{ownWords ? t.asks : asker}</span>{' '}
          <span>· {age}</span>
        </p>
        <IconButton icon={X} label={t.dismiss} disabled={busy} onClick={() => dismiss.mutate({ id: ask.id })} />
      </div>
      {task && (
        <button className={css.task} onClick={() => showTask(task.id)}>
          #{task.id} {task.title}
        </button>
      )}
      {ownWords ? <Markdown>{ask.question}</Markdown> : <p>{question?.(ask) ?? ask.question}</p>}
      <Detail ask={ask} />
      <Answers ask={ask} busy={busy} onAnswer={(given) => answer.mutate({ id: ask.id, answer: given })} />
      {error && <Notice tone="red">{errorMessage(error)}</Notice>}
      {ask.holds_up_count > 0 && <p className={css.note}>{t.holdsUp(taskList(ask.holds_up, ask.holds_up_count))}</p>}
    </article>
  )
}

function VerbatimDetail({ ask }: { ask: AskView }) {
  return ask.detail ? <Verbatim>{ask.detail}</Verbatim> : null
}

/** The usual way to answer: a button for each option, and a field if the ask takes free text. */
function OptionsAndText({ ask, busy, onAnswer }: AnswerProps) {
  const t = useText(text)
  const { options } = useAskKind(ask.kind)
  const [draft, setDraft] = useDraft(`ask:${useSquadName()}:${ask.id}`)
  const labelOf = (option: string) =>
    ask.kind === 'question' ? option : (lookUp(options, option) ?? lookUp(t.options, option) ?? spellOut(option))
  return (
    <>
      {ask.options.length > 0 && (
        <div className={css.options}>
          {ask.options.map((option, index) => (
            <Button
              key={option}
              variant={index === 0 ? 'primary' : 'outline'}
              disabled={busy}
              onClick={() => onAnswer(option)}
            >
              {labelOf(option)}
            </Button>
          ))}
        </div>
      )}
      {ask.free_text && (
        <Composer
          label={ask.options.length > 0 ? t.orWrite : t.write}
          busy={busy}
          value={draft}
          onChange={setDraft}
          onSend={onAnswer}
        />
      )}
    </>
  )
}
