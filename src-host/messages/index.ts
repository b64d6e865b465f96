import { z } from 'zod'
import type { MessageView, Page } from '../contract/memory.ts'
import { defineFeature, defineQuery } from '../engine/define.ts'
import { idCursor, PAGE_SIZE, toPage } from '../engine/pages.ts'
import { carryMessages, markCarriedRead, spareReports, steerWorker } from './delivery.ts'
import { reviewMessagesAbout, reviewWaitingMessages } from './expiry.ts'
import { MIGRATIONS } from './mailbox.ts'
import { message } from './send.ts'

const messagesQuery = defineQuery({
  path: 'messages',
  description: 'Messages within the squad and what became of each, newest first: `{items, next_cursor}`.',
  input: z.strictObject({ cursor: idCursor }),
  run: ({ db, squad }, { cursor = Infinity }): Page<MessageView> =>
    toPage(
      db.all(
        `SELECT id, sender AS "from", recipient AS "to", text, mode, task_id AS task, state, sent_at
         FROM messages INDEXED BY messages_by_squad WHERE squad_id = ? AND id < ? ORDER BY id DESC LIMIT ?`,
        squad.id,
        cursor,
        PAGE_SIZE + 1,
      ),
    ),
})

export const messages = defineFeature({
  name: 'messages',
  migrations: MIGRATIONS,
  tables: [
    {
      name: 'messages',
      refs: { recipient_id: 'workers' },
      checks: { state: z.enum(['waiting', 'read', 'finished', 'moved', 'closed']) },
      reset: ({ state = 'waiting' }) => ({
        state: state === 'waiting' ? 'closed' : state,
        notice_id: null,
        carrier: null,
      }),
    },
  ],
  commands: [message],
  queries: [messagesQuery],
  effects: [steerWorker],
  turnPrompt: [carryMessages],
  onWorkerRead: [markCarriedRead],
  onTaskStatus: [reviewMessagesAbout],
  onTick: [reviewWaitingMessages],
  onReport: [spareReports],
})
