import { X } from 'lucide-react'
import { useRef, type FormEvent, type ReactNode } from 'react'
import { Button, IconButton } from './Button.tsx'
import { useRest } from './deferred.tsx'
import css from './dialogs.module.css'
import { useErrorMessage } from './format.ts'
import { text } from './locales.ts'
import { requiredContext } from './required-context.ts'
import { Notice } from './states.tsx'
import { useText } from './text.ts'

interface FormDialogProps {
  title: string
  description?: string
  wide?: boolean
  /** Default: Save. */
  submitLabel?: string
  submitDisabled?: boolean
  /** The state of the command that the form runs. */
  command?: { isPending: boolean; error: Error | null }
  /** Without it there is only a Close button. */
  onSubmit?: () => void
  onClose: () => void
  children?: ReactNode
}

/** A modal form, open for as long as it is rendered. A stray click outside does not throw its draft away. */
export function FormDialog(props: FormDialogProps) {
  const { title, description, wide, submitLabel, submitDisabled, command, onSubmit, onClose, children } = props
  const t = useText(text)
  const errorMessage = useErrorMessage()
  const Dialog = useRest()?.Dialog
  if (!Dialog) return null
  function submit(event: FormEvent): void {
    event.preventDefault()
    if (!command?.isPending) onSubmit?.()
  }
  return (
    <Dialog.Root open disablePointerDismissal onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop forceRender className={css.backdrop} />
        <Dialog.Popup data-squad data-wide={wide} className={css.dialog}>
          <form onSubmit={submit}>
            <div className={css.heading}>
              <Dialog.Title className={css.title}>{title}</Dialog.Title>
              {description && <Dialog.Description className={css.description}>{description}</Dialog.Description>}
            </div>
            {children && <div className={css.fields}>{children}</div>}
            <div className={css.footer}>
              {command?.error && <Notice tone="red">{errorMessage(command.error)}</Notice>}
              <Button onClick={onClose}>{onSubmit ? t.cancel : t.close}</Button>
              {onSubmit && (
                <Button type="submit" variant="primary" disabled={submitDisabled} aria-busy={command?.isPending}>
                  {submitLabel ?? t.save}
                </Button>
              )}
            </div>
          </form>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

/** The element that drawers slide over. */
export const [DrawerAreaProvider, useDrawerArea] = requiredContext<HTMLElement>('drawer area')

interface DrawerProps {
  title: string
  /** A line above the title. */
  eyebrow: ReactNode
  onClose: () => void
  children: ReactNode
}

/** Details over the right of the view. The rest of the panel stays usable. */
export function Drawer({ title, eyebrow, onClose, children }: DrawerProps) {
  const t = useText(text)
  const popup = useRef<HTMLDivElement>(null)
  const area = useDrawerArea()
  const Dialog = useRest()?.Dialog
  if (!Dialog) return null
  return (
    <Dialog.Root open modal={false} disablePointerDismissal onOpenChange={onClose}>
      <Dialog.Portal container={area}>
        <Dialog.Popup ref={popup} initialFocus={popup} className={css.drawer}>
          <div className={css.drawerHeading}>
            <div className={css.eyebrow}>{eyebrow}</div>
            <IconButton icon={X} label={t.close} onClick={onClose} />
            <Dialog.Title className={css.title}>{title}</Dialog.Title>
          </div>
          <div className={css.drawerBody}>{children}</div>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

export function DrawerSection({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className={css.section}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}
