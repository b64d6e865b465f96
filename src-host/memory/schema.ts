export const MIGRATIONS = [
  `
CREATE TABLE notes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL REFERENCES squads,
  owner TEXT NOT NULL COLLATE NOCASE,
  pinned INTEGER NOT NULL DEFAULT 0,
  revision INTEGER NOT NULL DEFAULT 1,
  author TEXT NOT NULL,
  edited INTEGER NOT NULL DEFAULT 0,
  task_id INTEGER,
  updated_at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_owner ON notes (squad_id, owner, pinned, id);
CREATE INDEX notes_by_squad ON notes (squad_id, pinned, id);
CREATE INDEX notes_by_opening ON notes (squad_id, owner, substr(text, 1, 100));

CREATE TABLE note_counts (squad_id INTEGER PRIMARY KEY, count INTEGER NOT NULL) STRICT;
CREATE TRIGGER count_new_note AFTER INSERT ON notes BEGIN
  INSERT INTO note_counts VALUES (new.squad_id, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_deleted_note AFTER DELETE ON notes BEGIN
  UPDATE note_counts SET count = count - 1 WHERE squad_id = old.squad_id;
END;

CREATE VIRTUAL TABLE note_index USING fts5 (
  scope, words, content = '', contentless_delete = 1, prefix = '2 3 4 5 6',
  tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);

-- A session knows a note for as long as the message is in its context.
CREATE TABLE known_notes (
  note_id INTEGER NOT NULL,
  session_id TEXT NOT NULL,
  message_id TEXT NOT NULL,
  PRIMARY KEY (note_id, session_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE compactions (session_id TEXT PRIMARY KEY, id INTEGER NOT NULL, state TEXT NOT NULL, error TEXT) STRICT, WITHOUT ROWID;
`,
]
