export const wakes = `
  CREATE INDEX messages_queued ON messages (conversation_id) WHERE position IS NULL;

  -- How often Croft has woken a conversation since its person last spoke.
  CREATE TABLE wake_streaks (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    length INTEGER NOT NULL
  ) STRICT;

  -- What a conversation has yet to be told of a run that it launched.
  CREATE TABLE due_notices (
    run_id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    ended_at INTEGER NOT NULL,
    is_end_due INTEGER NOT NULL,
    is_verdict_due INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX due_notices_by_conversation ON due_notices (conversation_id);

  -- What a turn has worked on. A run is named by its id.
  CREATE TABLE turn_work (
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (turn_id, kind, name)
  ) STRICT;
`
