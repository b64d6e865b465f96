/** The script cannot understand a prompt as a model would, so it takes its facts from Squad's routes. */
import type { BoardPage, Card, TaskDetail } from '../../src-host/contract/task.ts'
import type { DshClient } from '../harness/client.ts'
import { SQUAD } from './story.ts'

export async function readCards(dsh: DshClient): Promise<Card[]> {
  const { items: squads } = await dsh.get<{ items: { name: string }[] }>('squads')
  if (!squads.some(({ name }) => name === SQUAD)) return []
  const { items } = await dsh.get<BoardPage>('board', { squad: SQUAD })
  return items.toSorted((a, b) => a.id - b.id)
}

export const readTask = (dsh: DshClient, id: number) => dsh.get<TaskDetail>(`tasks/${id}`, { squad: SQUAD })
