import { expect, test } from 'vitest'
import { z } from 'zod'
import * as input from '../../contract/inputs.ts'
import { toolSchemaOf } from '../schema.ts'

test('a tool shows types, choices and descriptions, but no bounds, nulls or fields kept for the person', () => {
  const item = z.strictObject({ description: input.longText, mode: z.enum(['a', 'b']).optional() })
  const command = {
    personOnly: ['limit'],
    input: z.strictObject({
      id: input.taskRef.describe('Which one'),
      assignee: input.name.nullable().optional(),
      items: input.listOf(item, 3).optional(),
      review: z.union([z.boolean(), z.literal('person')]).optional(),
      limit: z.number().max(5).optional(),
    }),
  }

  expect(toolSchemaOf(command)).toStrictEqual({
    type: 'object',
    required: ['id'],
    properties: {
      id: { type: 'string', description: 'Which one' },
      assignee: { type: 'string' },
      items: {
        type: 'array',
        items: {
          type: 'object',
          required: ['description'],
          properties: { description: { type: 'string' }, mode: { type: 'string', enum: ['a', 'b'] } },
        },
      },
      review: { anyOf: [{ type: 'boolean' }, { type: 'string', enum: ['person'] }] },
    },
  })
})

test('a list that must be given is marked as required', () => {
  const command = { input: z.strictObject({ tasks: input.listOf(input.title, 3) }) }
  expect(toolSchemaOf(command).required).toEqual(['tasks'])
})
