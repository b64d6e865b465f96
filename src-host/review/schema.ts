export const MIGRATIONS = [
  `
-- The columns before "dossier" repeat the parts of it that cards, gates and sweeps read.
CREATE TABLE review_tasks (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  project TEXT NOT NULL,
  round INTEGER NOT NULL,
  stage TEXT,
  standing TEXT,
  outside_count INTEGER NOT NULL,
  barred TEXT,
  checked_at INTEGER,
  handed_in_at INTEGER,
  unmerged_branch TEXT,
  branch_worker TEXT,
  dossier TEXT NOT NULL,
  PRIMARY KEY (squad_id, task_id)
) STRICT;
CREATE INDEX fresh_evidence ON review_tasks (squad_id, checked_at) WHERE checked_at IS NOT NULL;
CREATE INDEX handed_in ON review_tasks (squad_id, stage IS NULL, handed_in_at) WHERE handed_in_at IS NOT NULL;
CREATE INDEX unmerged_work ON review_tasks (squad_id, project, task_id) WHERE unmerged_branch IS NOT NULL;

CREATE TABLE review_projects (
  squad_id INTEGER NOT NULL,
  path TEXT NOT NULL,
  rules TEXT NOT NULL,
  PRIMARY KEY (squad_id, path)
) STRICT;

CREATE TABLE review_limits (squad_id INTEGER PRIMARY KEY, most INTEGER NOT NULL) STRICT;

CREATE TABLE checkouts (
  name TEXT PRIMARY KEY,
  squad_id INTEGER NOT NULL,
  project TEXT NOT NULL,
  worker_id INTEGER,
  root TEXT NOT NULL,
  task_id INTEGER,
  saved TEXT,
  set_up TEXT,
  removing INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX checkouts_by_project ON checkouts (squad_id, project);
CREATE UNIQUE INDEX one_checkout_a_task ON checkouts (squad_id, task_id);

CREATE TABLE landed_branches (
  squad_id INTEGER NOT NULL,
  project TEXT NOT NULL,
  branch TEXT NOT NULL,
  head TEXT NOT NULL,
  PRIMARY KEY (squad_id, project, branch)
) STRICT;
`,
]
