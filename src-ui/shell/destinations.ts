import { useEffect } from 'react'
import type { Membership } from '../../src-host/contract/chats.ts'
import { request } from '../api/http.ts'
import type { Subject } from '../chat/describe-call.ts'
import { INBOX_VIEW } from '../inbox/index.ts'
import { useErrorMessage } from '../ui/format.ts'
import { toast } from '../ui/toasts.tsx'
import { useFeatures } from './Contributions.tsx'
import type { Feature } from './feature.ts'
import { showSquad, showTask, showView, useNavigation } from './navigation.ts'

/** Where a link from outside the panel leads: to something that a chat names, or to a squad's asks. */
export type Destination = { chat: string; subject: Subject } | { asksOf: string }

/** Goes where a card or a notification leads. A refusal shows as a toast. */
export function useGoTo(): (destination: Destination) => void {
  const errorMessage = useErrorMessage()
  const features = useFeatures()
  return (destination) => void goTo(destination, features).catch((error: Error) => toast(errorMessage(error)))
}

export function useArrival(destination: Destination | undefined): void {
  const go = useGoTo()
  useEffect(() => destination && go(destination), [destination]) // oxlint-disable-line react/exhaustive-deps -- Once for each click.
}

async function goTo(destination: Destination, features: Feature[]): Promise<void> {
  if ('asksOf' in destination) {
    showSquad(destination.asksOf)
    useNavigation.setState({ inboxOpen: true })
    return showView(INBOX_VIEW.id)
  }
  const { chat, subject } = destination
  const { squad } = await request<Membership>(`members/${encodeURIComponent(chat)}`, {}, {})
  showSquad(squad)
  if ('task' in subject) showTask(subject.task)
  else features.find((feature) => feature.showWorker)?.showWorker?.(subject.worker)
}
