import type { Migrations } from './store.ts'

/** The core's tables. Long text comes last in a row, or has its own table, so that reading the rest stays cheap. */
const CORE_MIGRATIONS = [
  `
CREATE TABLE squads (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  orchestrator_session TEXT UNIQUE,
  orchestrator_access TEXT NOT NULL DEFAULT 'write',
  project TEXT,
  concurrency INTEGER NOT NULL,
  paused_by TEXT,
  last_task_id INTEGER NOT NULL DEFAULT 0,
  importing INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  objective TEXT
) STRICT;

CREATE TABLE projects (
  squad_id INTEGER NOT NULL REFERENCES squads,
  path TEXT NOT NULL,
  consent TEXT,
  made_workspace INTEGER NOT NULL DEFAULT 0,
  isolated INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (squad_id, path)
) STRICT;

CREATE TABLE workers (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL REFERENCES squads,
  name TEXT NOT NULL COLLATE NOCASE,
  project TEXT NOT NULL,
  folder TEXT,
  session_id TEXT NOT NULL UNIQUE,
  state TEXT NOT NULL,
  has_history INTEGER NOT NULL DEFAULT 0,
  access TEXT NOT NULL,
  provider TEXT NOT NULL,
  model TEXT NOT NULL,
  preset TEXT,
  role TEXT COLLATE NOCASE,
  from_library INTEGER NOT NULL DEFAULT 0,
  tools TEXT,
  paused_by TEXT,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  closed_at INTEGER,
  persona TEXT
) STRICT;
CREATE UNIQUE INDEX open_workers ON workers (squad_id, name) WHERE closed_at IS NULL;

CREATE TABLE former_sessions (
  session_id TEXT PRIMARY KEY,
  worker_id INTEGER NOT NULL REFERENCES workers,
  ended_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tasks (
  squad_id INTEGER NOT NULL REFERENCES squads,
  id INTEGER NOT NULL,
  key TEXT COLLATE NOCASE,
  title TEXT NOT NULL,
  project TEXT NOT NULL,
  assignee TEXT,
  persona TEXT COLLATE NOCASE,
  status TEXT NOT NULL,
  hold TEXT,
  unmet INTEGER NOT NULL DEFAULT 0,
  unread INTEGER NOT NULL DEFAULT 0,
  priority INTEGER NOT NULL DEFAULT 0,
  archived INTEGER NOT NULL DEFAULT 0,
  vetoed INTEGER NOT NULL DEFAULT 0,
  position REAL NOT NULL,
  revision INTEGER NOT NULL DEFAULT 1,
  parent_id INTEGER,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  write_scopes TEXT NOT NULL,
  PRIMARY KEY (squad_id, id)
) STRICT;
CREATE INDEX tasks_by_key ON tasks (squad_id, key, id) WHERE key IS NOT NULL;
CREATE INDEX tasks_by_position ON tasks (squad_id, position);
CREATE INDEX tasks_by_status ON tasks (squad_id, status, position);
CREATE INDEX tasks_by_lane ON tasks (squad_id, assignee, status, position);
CREATE INDEX ready_tasks ON tasks (squad_id, assignee, project, persona, priority, position)
  WHERE status = 'todo' AND unmet = 0 AND assignee IS NULL;
CREATE INDEX queued_tasks ON tasks (squad_id, assignee, priority, position) WHERE status = 'todo' AND unmet = 0;
CREATE INDEX closed_by_status ON tasks (squad_id, status, archived, position) WHERE status = 'done' OR status = 'cancelled';
CREATE INDEX closed_by_lane ON tasks (squad_id, assignee, status, archived, position)
  WHERE status = 'done' OR status = 'cancelled';
CREATE INDEX tasks_by_priority ON tasks (squad_id, priority, id) WHERE priority != 0;
CREATE INDEX vetoed_tasks ON tasks (squad_id, id) WHERE vetoed = 1;
CREATE INDEX unread_tasks ON tasks (squad_id, id) WHERE unread = 1;

CREATE TABLE task_texts (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  result_by TEXT,
  result TEXT,
  description TEXT NOT NULL,
  PRIMARY KEY (squad_id, task_id)
) STRICT;

CREATE TABLE task_labels (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  label TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (squad_id, task_id, label)
) STRICT, WITHOUT ROWID;
CREATE INDEX tasks_by_label ON task_labels (squad_id, label, task_id);

CREATE VIRTUAL TABLE task_index USING fts5 (
  words, content = '', contentless_delete = 1, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
CREATE TABLE unindexed_tasks (squad_id INTEGER, task_id INTEGER, PRIMARY KEY (squad_id, task_id)) STRICT, WITHOUT ROWID;
CREATE TRIGGER index_new_text AFTER INSERT ON task_texts BEGIN
  INSERT OR IGNORE INTO unindexed_tasks VALUES (new.squad_id, new.task_id);
END;
CREATE TRIGGER index_edited_text AFTER UPDATE OF description ON task_texts WHEN new.description != old.description BEGIN
  INSERT OR IGNORE INTO unindexed_tasks VALUES (new.squad_id, new.task_id);
END;
CREATE TRIGGER index_edited_title AFTER UPDATE OF title ON tasks WHEN new.title != old.title BEGIN
  INSERT OR IGNORE INTO unindexed_tasks VALUES (new.squad_id, new.id);
END;

CREATE TABLE dependencies (
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  prerequisite_id INTEGER NOT NULL,
  PRIMARY KEY (squad_id, task_id, prerequisite_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependents ON dependencies (squad_id, prerequisite_id, task_id);
CREATE INDEX waiting_for_later ON dependencies (squad_id, task_id) WHERE prerequisite_id >= task_id;

-- Kept by triggers, so that counting never reads the tasks. An unassigned task counts under '', and an
-- archived one has the status 'archived'.
CREATE TABLE task_counts (
  squad_id INTEGER NOT NULL,
  assignee TEXT NOT NULL,
  status TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (squad_id, assignee, status)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER count_new_task AFTER INSERT ON tasks BEGIN
  INSERT INTO task_counts VALUES (new.squad_id, ifnull(new.assignee, ''), iif(new.archived, 'archived', new.status), 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_moved_task AFTER UPDATE OF status, assignee, archived ON tasks BEGIN
  UPDATE task_counts SET count = count - 1
    WHERE squad_id = old.squad_id AND assignee = ifnull(old.assignee, '') AND status = iif(old.archived, 'archived', old.status);
  INSERT INTO task_counts VALUES (new.squad_id, ifnull(new.assignee, ''), iif(new.archived, 'archived', new.status), 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TABLE attempts (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  project TEXT NOT NULL,
  worker TEXT NOT NULL,
  session_id TEXT NOT NULL,
  prompt_id TEXT,
  started_at INTEGER NOT NULL,
  running_since INTEGER NOT NULL,
  ended_at INTEGER,
  outcome TEXT,
  reminders INTEGER NOT NULL DEFAULT 0,
  errors INTEGER NOT NULL DEFAULT 0,
  interruptions INTEGER NOT NULL DEFAULT 0,
  report_state TEXT,
  error TEXT,
  last_words TEXT,
  progress TEXT,
  report TEXT
) STRICT;
CREATE INDEX attempts_by_task ON attempts (squad_id, task_id, id);
CREATE UNIQUE INDEX one_live_attempt_a_task ON attempts (squad_id, task_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX one_live_attempt_a_worker ON attempts (squad_id, worker) WHERE ended_at IS NULL;

CREATE TABLE asks (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  audience TEXT NOT NULL,
  asker TEXT NOT NULL,
  subject TEXT,
  project TEXT,
  task_id INTEGER,
  attempt_id INTEGER,
  state TEXT NOT NULL DEFAULT 'open',
  shown_at INTEGER,
  created_at INTEGER NOT NULL,
  closed_at INTEGER,
  closed_by TEXT,
  options TEXT NOT NULL,
  params TEXT NOT NULL,
  question TEXT NOT NULL,
  detail TEXT,
  answer TEXT
) STRICT;
CREATE INDEX open_asks ON asks (squad_id, audience, id) WHERE state = 'open';
CREATE UNIQUE INDEX one_ask_a_subject ON asks (squad_id, kind, subject) WHERE state = 'open';
CREATE INDEX asks_by_task ON asks (squad_id, task_id, id);

CREATE TABLE notices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL,
  urgent INTEGER NOT NULL,
  essential INTEGER NOT NULL DEFAULT 0,
  task_id INTEGER,
  ask_id INTEGER,
  message_id TEXT,
  text TEXT
) STRICT;
CREATE INDEX waiting_notices ON notices (squad_id, message_id, urgent, id);

CREATE TABLE events (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  type TEXT NOT NULL,
  actor TEXT NOT NULL,
  project TEXT,
  task_id INTEGER,
  attempt_id INTEGER,
  worker TEXT
) STRICT;
CREATE INDEX events_by_squad ON events (squad_id, seq);

CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL,
  lane TEXT NOT NULL,
  kind TEXT NOT NULL,
  attempt_id INTEGER,
  message_id TEXT NOT NULL UNIQUE,
  sent INTEGER NOT NULL DEFAULT 0,
  tries INTEGER NOT NULL DEFAULT 0,
  not_before INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  payload TEXT NOT NULL
) STRICT;
CREATE INDEX outbox_lanes ON outbox (lane, id);
CREATE INDEX outbox_by_attempt ON outbox (attempt_id);
`,
  `
-- The index would merge hundreds of pages within one commit. board/search.ts merges a few at a time instead.
INSERT INTO task_index (task_index, rank) VALUES ('automerge', 0);
INSERT INTO task_index (task_index, rank) VALUES ('crisismerge', 100);
`,
]

export function migrationsOf(features: readonly { name: string; migrations?: readonly string[] }[]): Migrations {
  return {
    core: CORE_MIGRATIONS,
    ...Object.fromEntries(features.map(({ name, migrations = [] }) => [name, migrations])),
  }
}
