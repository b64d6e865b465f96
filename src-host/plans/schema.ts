import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { Budget, PlanFields } from '../contract/plans.ts'
import type { TableRule } from '../engine/types.ts'
import { BLANK, withFields } from './drafts/store.ts'

export const MIGRATIONS = [
  `
CREATE TABLE plans (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL REFERENCES squads,
  mission_task INTEGER,
  revision INTEGER NOT NULL DEFAULT 0,
  title TEXT NOT NULL DEFAULT '',
  task_count INTEGER NOT NULL DEFAULT 0,
  awaits_draft INTEGER NOT NULL DEFAULT 0,
  updated_by TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  confirmation TEXT,
  accepted TEXT NOT NULL DEFAULT '[]',
  preflight TEXT
) STRICT;
CREATE INDEX plans_by_squad ON plans (squad_id, id);
CREATE UNIQUE INDEX missions ON plans (squad_id, mission_task) WHERE mission_task IS NOT NULL;

-- The newest revision of each plan, and every one that was approved.
CREATE TABLE plan_revisions (
  plan_id INTEGER NOT NULL REFERENCES plans,
  revision INTEGER NOT NULL,
  approved_at INTEGER,
  plan TEXT NOT NULL,
  PRIMARY KEY (plan_id, revision)
) STRICT;

CREATE TABLE plan_runs (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL,
  plan_id INTEGER NOT NULL REFERENCES plans,
  revision INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  is_mission INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'running',
  concurrency INTEGER,
  timeout_ms INTEGER,
  deadline INTEGER,
  timed_out INTEGER NOT NULL DEFAULT 0,
  criteria_met INTEGER,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE UNIQUE INDEX one_run_a_revision ON plan_runs (plan_id, revision);
CREATE UNIQUE INDEX runs_by_task ON plan_runs (squad_id, task_id);
CREATE INDEX live_runs ON plan_runs (squad_id) WHERE state = 'running';

CREATE TABLE plan_items (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  run_id INTEGER NOT NULL REFERENCES plan_runs,
  key TEXT,
  superseded INTEGER NOT NULL DEFAULT 0,
  role TEXT,
  worker TEXT,
  needs_approval INTEGER NOT NULL DEFAULT 0,
  approved INTEGER NOT NULL DEFAULT 0,
  verified INTEGER NOT NULL DEFAULT 0,
  ordering TEXT NOT NULL DEFAULT '[]',
  output_schema TEXT,
  hire TEXT,
  PRIMARY KEY (squad_id, task_id)
) STRICT;
CREATE INDEX items_by_run ON plan_items (run_id, superseded, task_id);

CREATE TABLE plan_budgets (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  budget TEXT NOT NULL,
  PRIMARY KEY (squad_id, task_id)
) STRICT, WITHOUT ROWID;

-- The open workers that runs have added. One with a task has fresh context, and goes when that task is over.
CREATE TABLE plan_staff (
  worker_id INTEGER PRIMARY KEY REFERENCES workers,
  squad_id INTEGER NOT NULL,
  run_id INTEGER NOT NULL REFERENCES plan_runs,
  role TEXT NOT NULL,
  task_id INTEGER
) STRICT;

-- The tasks in which a mission's owner answers a helper.
CREATE TABLE plan_questions (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  ask_id INTEGER NOT NULL REFERENCES asks,
  mission_task INTEGER NOT NULL,
  is_open INTEGER NOT NULL DEFAULT 1,
  PRIMARY KEY (squad_id, task_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_questions ON plan_questions (squad_id) WHERE is_open = 1;

CREATE TABLE plan_recipes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  task_count INTEGER NOT NULL,
  plan TEXT NOT NULL
) STRICT;
`,
]

/** A plan comes back from a file as a draft: nothing in a file is checked, approved or running. */
export const TABLES: TableRule[] = [
  {
    name: 'plans',
    checks: { title: input.title, updated_by: input.name, revision: z.number().int().min(1) },
    reset: () => ({ awaits_draft: 0, confirmation: null, accepted: '[]', preflight: null }),
    added: (tx, { mission_task }) => void (mission_task != null && getTask(tx, Number(mission_task))),
  },
  {
    name: 'plan_revisions',
    through: 'plan_id',
    refs: { plan_id: 'plans' },
    checks: { plan: input.jsonOf(PlanFields.required({ objective: true })) },
    reset: ({ plan }) => ({
      approved_at: null,
      plan: JSON.stringify(withFields(BLANK, PlanFields.parse(JSON.parse(String(plan))))),
    }),
  },
  { name: 'plan_budgets', checks: { budget: input.jsonOf(Budget) } },
  ...['plan_questions', 'plan_runs', 'plan_items', 'plan_staff'].map((name) => ({
    name,
    leftOut: 'a run rests on an approval given in the original',
  })),
  { name: 'plan_recipes', leftOut: 'shared by all squads' },
]
