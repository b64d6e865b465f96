import type { ReactElement } from 'react'
import { request } from '../../api/http.ts'
import { useSquadName } from '../../api/queries.ts'
import { showDialog } from '../../shell/navigation.ts'
import { useErrorMessage } from '../../ui/format.ts'
import { text } from '../../ui/locales.ts'
import { useText } from '../../ui/text.ts'
import { toast } from '../../ui/toasts.tsx'

/** Reads one named thing afresh and then shows a form for it, so that no form starts from a cached copy. */
export function useLoadedDialog() {
  const t = useText(text)
  const squad = useSquadName()
  const errorMessage = useErrorMessage()
  return <Answer>(route: string, name: string, dialog: (answer: Answer) => ReactElement): void =>
    void request<Answer>(route, { squad, name }, {}).then(
      (answer) => showDialog(dialog(answer)),
      (error: Error) => toast(t.loadFailed, errorMessage(error)),
    )
}
