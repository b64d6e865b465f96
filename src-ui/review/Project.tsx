import { Eraser, FolderGit2, GitMerge, Settings2 } from 'lucide-react'
import type { ProjectView } from '../../src-host/contract/review.ts'
import { useCommand } from '../api/commands.ts'
import { closeDialog, showDialog } from '../shell/navigation.ts'
import { ChecksField, toChecks, toDrafts } from '../task/ChecksField.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { FormDialog } from '../ui/dialogs.tsx'
import { Checkbox, Field, Input } from '../ui/fields.tsx'
import { useErrorMessage, useTaskList } from '../ui/format.ts'
import { useForm } from '../ui/hooks.ts'
import { Chip, Excerpt, Verbatim } from '../ui/marks.tsx'
import { Notice } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { toast } from '../ui/toasts.tsx'
import { text } from './locales.ts'
import css from './review.module.css'

const TONES = { off: 'neutral', pending: 'blue', on: 'blue', in_place: 'amber' } as const

export function Project({ project }: { project: ProjectView }) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const taskList = useTaskList()
  const merge = useCommand('merge')
  const { name, isolation, reason, branch, ahead, target, checks, unmerged } = project
  const facts = [
    branch && (ahead > 0 ? t.ahead(ahead, branch) : t.upToDate),
    checks.length > 0 && t.defaultChecks(checks.length),
    unmerged.length > 0 &&
      t.unmerged(
        taskList(
          unmerged.slice(0, 5).map(({ task }) => task),
          unmerged.length,
        ),
      ),
  ].filter(Boolean)
  function runMerge(): void {
    if (!merge.isPending)
      merge.mutate({ project: project.project }, { onSuccess: () => toast(t.merged, `${branch} → ${target}`) })
  }
  return (
    <section className={css.project} aria-label={project.project}>
      <div className={css.row}>
        <FolderGit2 size={16} strokeWidth={1.8} />
        <strong title={project.project}>{name}</strong>
        <span className={css.grow}>
          <Chip tone={TONES[isolation]}>{t.isolation[isolation]}</Chip>
        </span>
        {branch && (
          <IconButton icon={Eraser} label={t.cleanUp} onClick={() => showDialog(<CleanUpDialog project={project} />)} />
        )}
        <IconButton
          icon={Settings2}
          label={t.settings(name)}
          onClick={() => showDialog(<SettingsDialog project={project} />)}
        />
      </div>
      {facts.length > 0 && (
        <div className={css.facts}>
          <p className={css.muted}>{facts.join(' · ')}</p>
          {ahead > 0 && (
            <Button variant="primary" icon={GitMerge} aria-busy={merge.isPending} onClick={runMerge}>
              {t.merge(target)}
            </Button>
          )}
        </div>
      )}
      {reason && <Notice tone="amber">{reason}</Notice>}
      {merge.isPending && <Notice tone="blue">{t.merging}</Notice>}
      {merge.error && ahead > 0 && <Refusal message={errorMessage(merge.error)} />}
    </section>
  )
}

/** What follows the first paragraph is the output of checks. */
function Refusal({ message }: { message: string }) {
  const [why, ...output] = message.split('\n\n')
  return (
    <>
      <Notice tone="red">{why}</Notice>
      {output.length > 0 && (
        <Excerpt>
          <Verbatim>{output.join('\n\n')}</Verbatim>
        </Excerpt>
      )}
    </>
  )
}

function SettingsDialog({ project: { project, name, isolation, setup, checks } }: { project: ProjectView }) {
  const t = useText(text)
  const save = useCommand('project')
  const [values, bind, changed] = useForm({
    isolate: isolation === 'on' || isolation === 'pending',
    setup: setup ?? '',
    checks: toDrafts(checks),
  })
  function submit(): void {
    const edits = {
      isolate: changed('isolate'),
      setup: changed('setup')?.trim(),
      checks: changed('checks') && toChecks(values.checks),
    }
    save.mutate({ project, ...edits }, { onSuccess: closeDialog })
  }
  return (
    <FormDialog title={t.settings(name)} description={project} command={save} onSubmit={submit} onClose={closeDialog}>
      <div>
        <Checkbox label={t.isolate} checked={values.isolate} onChange={bind('isolate').onChange} />
        <p className={css.muted}>{t.isolateHint}</p>
      </div>
      {values.isolate && (
        <Field label={t.setup} optional hint={t.setupHint}>
          <Input className={css.command} placeholder="npm ci" {...bind('setup')} />
        </Field>
      )}
      <ChecksField label={t.projectChecks} hasCriteria={false} {...bind('checks')} />
    </FormDialog>
  )
}

function CleanUpDialog({ project: { project } }: { project: ProjectView }) {
  const t = useText(text)
  const clean = useCommand('checkouts_clean')
  function onSuccess({ message }: { message: string }): void {
    toast(t.cleanedUp, message)
    closeDialog()
  }
  return (
    <FormDialog
      title={t.cleanUpTitle}
      description={t.cleanUpHint}
      submitLabel={t.cleanUp}
      command={clean}
      onSubmit={() => clean.mutate({ project }, { onSuccess })}
      onClose={closeDialog}
    />
  )
}
