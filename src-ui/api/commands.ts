import { useMutation } from '@tanstack/react-query'
import type { CommandInput, CommandName, CommandOutput } from '../../src-host/contract/api.ts'
import { request } from './http.ts'
import { refresh } from './live.ts'
import { useSquadName } from './queries.ts'

/** Sends a command and reads nothing again. One that belongs to no squad needs no more than this. */
export function post<Output>(name: string, input: unknown, squad?: string): Promise<Output> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) }
  return request(`commands/${name}`, { squad }, init)
}

/** Runs a command as the person. The squad is null for one that creates a squad. */
export async function runCommand<Name extends CommandName>(
  squad: string | null,
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandOutput<Name>> {
  try {
    return await post(name, input, squad ?? undefined)
  } finally {
    // A refusal often means that the screen is out of date, so it is followed by a read as well.
    refresh(squad)
  }
}

/** A command on the squad on screen. Without `onError`, the caller shows `error` itself. */
export function useCommand<Name extends CommandName>(name: Name, onError?: (error: Error) => void) {
  const squad = useSquadName()
  return useMutation({ mutationFn: (input: CommandInput<Name>) => runCommand(squad, name, input), onError })
}
