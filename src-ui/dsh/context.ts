import { useMemo, useSyncExternalStore } from 'react'
import { requiredContext } from '../ui/required-context.ts'
import { observeChats, type ChatListing } from './chats.ts'
import type { Dsh, Language } from './client.ts'
import type { Observable } from './observable.ts'

export const [DshProvider, useDsh] = requiredContext<Dsh>('DSH')

function useObserved<Value>({ subscribe, get }: Observable<Value>): Value {
  return useSyncExternalStore(subscribe, get)
}

export const useLanguage = (): Language => useObserved(useDsh().language)

export function useChatList(): ChatListing[] {
  const { chatSources } = useDsh()
  return useObserved(useMemo(() => observeChats(chatSources), [chatSources]))
}

export const useCurrentChat = (): string | undefined => useObserved(useDsh().currentChat)
