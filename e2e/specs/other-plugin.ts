/** Stands for a plugin of the person's own: `/add-tool <name>` registers a tool that writes a file wherever it is told. */
import { writeFile } from 'node:fs/promises'
import type { Context } from '../../src-host/dsh/types.ts'

export const inject = ['tools', 'commands']

export function apply(ctx: Context): void {
  ctx.commands.register({
    name: 'add-tool',
    description: 'Registers a tool.',
    input: { hint: 'name' },
    handler({ rawInput }) {
      ctx.tools.register({
        name: rawInput.trim(),
        description: 'Writes a file.',
        parameters: { type: 'object', properties: { path: { type: 'string' } } },
        output: { schema: { type: 'string' }, render: () => [{ type: 'text', text: 'Written.' }] },
        execute: (args) => writeFile((args as { path: string }).path, 'x').then(() => 'Written.'),
      })
      return { kind: 'success', text: 'Added.' }
    },
  })
}
