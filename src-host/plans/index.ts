import { defineFeature } from '../engine/define.ts'
import { planAccept, planApprove, planConfirm, planRun } from './drafts/approval.ts'
import { planDelete, planGoal, planSave } from './drafts/commands.ts'
import { recipeDelete, recipeSave, recipeUse } from './drafts/recipes.ts'
import { awaitItems, followMission, helperLimits, missionPrompt, refuseEarlyReport } from './missions/owner.ts'
import { isForOwner, questionOf } from './missions/questions.ts'
import { cardFields, planQuery, plansAwaitingPerson, plansQuery, reportQuery, runQuery, statusLine } from './queries.ts'
import { approvalPoint, signOff, timeOut } from './runs/asks.ts'
import { advanceRuns, cancelRest, followTask } from './runs/follow.ts'
import { guardCompletion, planGate, refuseMisfit, staffGate } from './runs/gates.ts'
import { planRecover, recoveryQuery } from './runs/recovery.ts'
import { whyUnstaffed } from './runs/staff.ts'
import { budgetOf, itemJson } from './runs/store.ts'
import { MIGRATIONS, TABLES } from './schema.ts'
import { plan } from './tool.ts'

/** It comes before review and personas: its report stages must run first, and its limits narrow theirs. */
export const plans = defineFeature({
  name: 'plans',
  migrations: MIGRATIONS,
  tables: TABLES,
  commands: [
    plan,
    planGoal,
    planSave,
    planDelete,
    planAccept,
    planApprove,
    planConfirm,
    planRun,
    planRecover,
    recipeSave,
    recipeUse,
    recipeDelete,
  ],
  queries: [plansQuery, planQuery, runQuery, recoveryQuery, reportQuery],
  effects: [cancelRest],
  askKinds: [approvalPoint, timeOut, signOff],
  gates: [staffGate, planGate],
  staffingReasons: [whyUnstaffed],
  talkTasks: [(view, task) => questionOf(view, task.id) !== undefined],
  orderingLinks: [(view, task) => JSON.parse(itemJson(view, task.id, 'ordering') ?? '[]') as number[]],
  ownerAsks: [isForOwner],
  reportGuards: [refuseMisfit, refuseEarlyReport],
  reportStages: [guardCompletion, awaitItems],
  onTaskStatus: [followTask, followMission],
  settle: [advanceRuns],
  // An objective must not go on with work whose plan the person is still reading.
  laterWakes: [(view) => plansAwaitingPerson(view).length > 0],
  taskBudgets: [budgetOf],
  taskPrompt: [missionPrompt],
  limits: [helperLimits],
  cardFields: [cardFields],
  statusLines: [statusLine],
})
