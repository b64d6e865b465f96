import { defineFeature } from '../engine/define.ts'
import { assign } from './assign.ts'
import { taskCreate } from './create.ts'
import { followStatus, prerequisiteCancelled, taskFailed } from './dead-ends.ts'
import { recountUnmet, unassignRest } from './fan-out.ts'
import { taskList, tasks } from './list.ts'
import { taskMove } from './move.ts'
import { boardQuery, taskQuery } from './queries.ts'
import { continueIndexing, indexSomeTasks } from './search.ts'
import { longSweep } from './sweep.ts'
import { dropClaimReminder, taskUpdate } from './update.ts'
import { liftVetoes } from './vetoes.ts'

export const board = defineFeature({
  name: 'board',
  commands: [taskCreate, taskUpdate, taskMove, taskList, assign, tasks],
  queries: [boardQuery, taskQuery],
  askKinds: [taskFailed, prerequisiteCancelled],
  effects: [longSweep, continueIndexing, recountUnmet, unassignRest],
  settle: [indexSomeTasks],
  onTaskStatus: [followStatus, dropClaimReminder],
  onOrchestratorMessage: [liftVetoes],
})
