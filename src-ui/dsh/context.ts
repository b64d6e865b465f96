import { useSyncExternalStore } from 'react'
import { requiredContext } from '../ui/required-context.ts'
import type { ChatListing, Dsh, Language, Observable } from './client.ts'

export const [DshProvider, useDsh] = requiredContext<Dsh>('DSH')

function useObserved<Value>({ subscribe, get }: Observable<Value>): Value {
  return useSyncExternalStore(subscribe, get)
}

export const useLanguage = (): Language => useObserved(useDsh().language)

export const useChatList = (): ChatListing[] => useObserved(useDsh().chats)

export const useCurrentChat = (): string | undefined => useObserved(useDsh().currentChat)
