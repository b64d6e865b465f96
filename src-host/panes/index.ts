import { z } from 'zod'
import type { Membership } from '../contract/chats.ts'
import { SquadError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { defineFeature, defineGlobalCommand, defineGlobalQuery } from '../engine/define.ts'
import { memberOf } from '../roster/members.ts'

const session = z.string().min(1).max(200).describe("A DSH session's id.")
const seq = z.coerce.number().int().min(0).optional()

const chatQuery = defineGlobalQuery({
  path: 'chats/:session',
  description:
    'The end of any DSH chat, and the reply being written. It wakes nothing. The next change to the chat sends one `chat` event.',
  input: z.strictObject({
    session,
    after: seq.describe('Only entries with a greater `seq`.'),
    before: seq.describe('Only entries with a smaller `seq`.'),
  }),
  run: ({ host }, { session: id, ...range }) => host.readChat(id, range),
})

const memberQuery = defineGlobalQuery({
  path: 'members/:session',
  description: 'The squad that a chat belongs to, and its worker unless it is the orchestrator.',
  input: z.strictObject({ session }),
  run(core, input): Membership {
    const member = memberOf(core, input.session)
    if (!member) throw new SquadError('not_found', 'That chat is not part of a squad.')
    return { squad: core.view(member.squadId).squad.name, worker: member.worker?.name ?? null }
  },
})

const send = defineGlobalCommand({
  name: 'chat_send',
  description: "Send the person's message to a chat, through DSH's own API.",
  input: z.strictObject({
    session,
    text: z
      .string()
      .refine((text) => text.trim() !== '', 'must not be empty')
      .refine((text) => Buffer.byteLength(text) <= LIMITS.textBytes, `must be at most ${LIMITS.textBytes / 1024} kB`),
    mode: z.enum(['queue', 'steer']).default('queue').describe('`steer` joins the running turn.'),
    time_zone: z.string().max(100).optional().describe("The person's IANA time zone."),
  }),
  run: ({ host }, { session: id, text, mode, time_zone }) => host.sendToChat(id, { text, mode, timeZone: time_zone }),
})

const stop = defineGlobalCommand({
  name: 'chat_stop',
  description: "Press a chat's Stop button.",
  input: z.strictObject({ session }),
  run: ({ host }, input) => host.stopChat(input.session),
})

export const panes = defineFeature({
  name: 'panes',
  globalQueries: [chatQuery, memberQuery],
  globalCommands: [send, stop],
})
