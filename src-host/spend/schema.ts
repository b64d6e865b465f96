export const MIGRATIONS = [
  `
-- The ledger. A cost is in billionths of the currency, so that sums stay exact.
CREATE TABLE spend_requests (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  day TEXT NOT NULL,
  hour TEXT NOT NULL,
  worker TEXT,
  task_id INTEGER,
  provider TEXT NOT NULL,
  model TEXT NOT NULL,
  purpose TEXT NOT NULL,
  subagent INTEGER NOT NULL,
  state TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  cost REAL
) STRICT;
CREATE INDEX spend_by_squad ON spend_requests (squad_id, id);
CREATE INDEX open_requests ON spend_requests (squad_id) WHERE state = 'open';

-- Running sums, so that nothing but an export or a change of prices reads the ledger. The day '' is all time.
CREATE TABLE spend_totals (
  squad_id INTEGER NOT NULL,
  scope TEXT NOT NULL,
  day TEXT NOT NULL,
  key TEXT NOT NULL COLLATE NOCASE,
  requests INTEGER NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  cost REAL NOT NULL,
  unpriced INTEGER NOT NULL,
  unmetered INTEGER NOT NULL,
  PRIMARY KEY (squad_id, scope, day, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX heaviest_tasks ON spend_totals (squad_id, input + output + cache_write + cache_read / 10, requests)
  WHERE scope = 'task';

CREATE TABLE spend_sessions (
  session_id TEXT PRIMARY KEY,
  provider TEXT NOT NULL,
  context_tokens INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE spend_prices (id INTEGER PRIMARY KEY CHECK (id = 1), book TEXT NOT NULL) STRICT;

CREATE TABLE spend_limits (squad_id INTEGER PRIMARY KEY, limits TEXT NOT NULL) STRICT;

CREATE TABLE spend_raises (
  squad_id INTEGER NOT NULL,
  scope TEXT NOT NULL,
  day TEXT NOT NULL,
  key TEXT NOT NULL COLLATE NOCASE,
  quantity TEXT NOT NULL,
  extra REAL NOT NULL,
  PRIMARY KEY (squad_id, scope, day, key, quantity)
) STRICT, WITHOUT ROWID;

-- The budgets that the person has been asked about, so that a closed ask does not come straight back.
CREATE TABLE spend_trips (
  squad_id INTEGER NOT NULL,
  scope TEXT NOT NULL,
  key TEXT NOT NULL COLLATE NOCASE,
  PRIMARY KEY (squad_id, scope, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE spend_outages (
  squad_id INTEGER NOT NULL,
  provider TEXT NOT NULL,
  refusals INTEGER NOT NULL,
  refused_at INTEGER NOT NULL,
  retry_at INTEGER NOT NULL,
  PRIMARY KEY (squad_id, provider)
) STRICT, WITHOUT ROWID;

CREATE TABLE spend_errors (
  squad_id INTEGER NOT NULL,
  fingerprint TEXT NOT NULL,
  count INTEGER NOT NULL,
  last_at INTEGER NOT NULL,
  worker TEXT,
  task INTEGER,
  source TEXT NOT NULL,
  sample TEXT NOT NULL,
  PRIMARY KEY (squad_id, fingerprint)
) STRICT;
CREATE INDEX recent_errors ON spend_errors (squad_id, last_at);
`,
]
