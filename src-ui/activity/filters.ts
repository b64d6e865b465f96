import { useSquadName } from '../api/queries.ts'
import { useDraft } from '../ui/hooks.ts'

export const useFilter = (name: 'who' | 'topic' | 'task') => useDraft(`activity:${name}:${useSquadName()}`)
