import { Pencil, Plus, Undo2, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { PlanDetail } from '../../../src-host/contract/plans.ts'
import { showDialog } from '../../shell/navigation.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { useErrorMessage } from '../../ui/format.ts'
import { Chip } from '../../ui/marks.tsx'
import { Empty } from '../../ui/states.tsx'
import { useText } from '../../ui/text.ts'
import { toast } from '../../ui/toasts.tsx'
import { LayoutSwitch, PlanGraph, type CardFace } from '../Graph.tsx'
import { Limits, Section } from '../parts.tsx'
import css from '../plans.module.css'
import { withLink } from './changes.ts'
import { LinkDialog, RoleDialog, SettingsDialog } from './dialogs.tsx'
import { Diff } from './Diff.tsx'
import { text } from './locales.ts'
import { PreflightFindings } from './PreflightFindings.tsx'
import { TaskDialog } from './TaskDialog.tsx'
import { useEditor } from './use-editor.ts'
import { useUndoKey } from './use-undo-key.ts'

/** A plan's newest revision. A mission's is its owner's, and only shown. */
export function Editor({ detail, tools }: { detail: PlanDetail; tools: ReactNode }) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const { save, undo } = useEditor(detail, (error) => toast(t.notSaved, errorMessage(error)))
  useUndoKey(undo)
  const { plan, preflight, diff, mission, state } = detail
  const faulty = new Set(preflight?.errors.flatMap(({ tasks }) => tasks))
  const addTask = (
    <Button icon={Plus} onClick={() => showDialog(<TaskDialog detail={detail} />)}>
      {t.addTask}
    </Button>
  )

  function faceOf(task: PlanDetail['plan']['tasks'][number]): CardFace {
    return {
      tone: faulty.has(task.key) ? 'red' : undefined,
      doer: task.do ? t.does[task.do] : (task.role ?? task.assignee ?? task.persona ?? t.anyWorker),
      marks: task.risk !== 'low' && <Chip tone={task.risk === 'high' ? 'red' : 'amber'}>{t.riskChips[task.risk]}</Chip>,
      onOpen: mission ? undefined : () => showDialog(<TaskDialog detail={detail} task={task} />),
    }
  }

  return (
    <div className={css.fill}>
      <div className={css.toolbar}>
        {tools}
        <LayoutSwitch />
        <span className={css.grow} />
        {!mission && <IconButton icon={Undo2} label={t.undo} aria-disabled={!undo} onClick={undo} />}
        {!mission && plan.tasks.length > 0 && addTask}
      </div>
      {preflight && <PreflightFindings detail={detail} preflight={preflight} />}
      <div className={css.body}>
        {plan.tasks.length === 0 ? (
          <Empty icon={Workflow} {...t.empty[mission ? 'mission' : state === 'drafting' ? 'drafting' : 'blank']}>
            {!mission && addTask}
          </Empty>
        ) : (
          <PlanGraph
            tasks={plan.tasks}
            faceOf={faceOf}
            onConnect={mission ? undefined : (from, to) => save(withLink(plan, from, to, true))}
            onChooseLink={mission ? undefined : (link) => showDialog(<LinkDialog detail={detail} link={link} />)}
          />
        )}
        <div className={css.side}>
          {diff && <Diff diff={diff} plan={plan} />}
          <Section
            title={t.fields.objective}
            action={
              !mission && (
                <IconButton
                  icon={Pencil}
                  label={t.settings}
                  onClick={() => showDialog(<SettingsDialog detail={detail} />)}
                />
              )
            }
          >
            <p className={css.prose}>{plan.objective}</p>
            {plan.criteria.length > 0 && (
              <ul className={css.bullets}>
                {plan.criteria.map((criterion, index) => (
                  <li key={index}>{criterion}</li>
                ))}
              </ul>
            )}
            <Limits {...plan} lead={mission ? [] : [t.patterns[plan.pattern], t.aims[plan.aim]]} />
          </Section>
          {!mission && <Roles detail={detail} />}
        </div>
      </div>
    </div>
  )
}

function Roles({ detail }: { detail: PlanDetail }) {
  const t = useText(text)
  const { roles } = detail.plan
  return (
    <Section
      title={t.roles}
      action={<IconButton icon={Plus} label={t.addRole} onClick={() => showDialog(<RoleDialog detail={detail} />)} />}
    >
      {roles.length === 0 && <p className={css.muted}>{t.noRoles}</p>}
      {roles.map((role) => (
        <button
          key={role.name}
          className={css.item}
          onClick={() => showDialog(<RoleDialog detail={detail} role={role} />)}
        >
          <strong>{role.name}</strong>
          <span className={css.muted}>
            {[role.responsibility, role.model, t.contexts[role.context]].filter(Boolean).join(' · ')}
          </span>
        </button>
      ))}
    </Section>
  )
}
