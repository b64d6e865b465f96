import { Toast } from '@base-ui/react/toast'
import { X } from 'lucide-react'
import type { CommandName } from '../../src-host/contract/api.ts'
import { useCommand } from '../api/commands.ts'
import { IconButton } from './Button.tsx'
import { useErrorMessage } from './format.ts'
import { text } from './locales.ts'
import { useText } from './text.ts'
import css from './toasts.module.css'

const manager = Toast.createToastManager()

export function toast(title: string, description?: string): void {
  manager.add({ title, description })
}

/** A toast that may carry a button. Returns what closes it. */
export function offer(title: string, action?: { label: string; run: () => void }): () => void {
  const id = manager.add({ title, actionProps: action && { children: action.label, onClick: action.run } })
  return () => manager.close(id)
}

/** A command for a button or a menu item: a refusal shows as a toast. */
export function useAction<Name extends CommandName>(name: Name) {
  const t = useText(text)
  const errorMessage = useErrorMessage()
  return useCommand(name, (error) => toast(t.actionFailed, errorMessage(error)))
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager} timeout={8000}>
      <Toast.Viewport className={css.viewport} aria-label={useText(text).notifications}>
        <ToastList />
      </Toast.Viewport>
    </Toast.Provider>
  )
}

function ToastList() {
  const t = useText(text)
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} role="group" aria-modal={undefined} className={css.toast}>
      <div>
        <Toast.Title />
        <Toast.Description />
      </div>
      <Toast.Action className={css.action} />
      <Toast.Close aria-hidden={false} render={<IconButton icon={X} label={t.close} />} />
    </Toast.Root>
  ))
}
