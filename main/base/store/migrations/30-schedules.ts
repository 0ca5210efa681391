export const schedules = `
  CREATE TABLE schedules (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE,
    recipient_id TEXT REFERENCES people ON DELETE CASCADE, -- null: the person who made it
    kind TEXT NOT NULL CHECK (kind IN ('prompt', 'reminder')),
    name TEXT NOT NULL,
    prompt TEXT NOT NULL,
    timing TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    options TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('on', 'paused', 'failing', 'ended', 'declined')),
    next_at TEXT, -- null unless it is on
    planned_at TEXT NOT NULL, -- what the clock said as next_at was worked out
    fired_at TEXT,
    unanswered INTEGER NOT NULL, -- runs since its person was last here
    failures INTEGER NOT NULL, -- in a row
    conversation_id TEXT REFERENCES conversations ON DELETE SET NULL
  ) STRICT;
  CREATE INDEX schedules_by_person ON schedules (person_id);
  CREATE INDEX schedules_by_conversation ON schedules (conversation_id);
  CREATE INDEX schedules_due ON schedules (next_at);

  -- A reply stays in its conversation, where deleting and forgetting reach it.
  CREATE TABLE schedule_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
    at TEXT NOT NULL,
    due_at TEXT, -- null: by hand
    state TEXT NOT NULL,
    conversation_id TEXT REFERENCES conversations ON DELETE SET NULL,
    turn_id INTEGER REFERENCES turns ON DELETE SET NULL
  ) STRICT;
  CREATE INDEX schedule_runs_by_schedule ON schedule_runs (schedule_id);
  CREATE INDEX schedule_runs_by_conversation ON schedule_runs (conversation_id);
  CREATE INDEX schedule_runs_by_turn ON schedule_runs (turn_id);
  CREATE INDEX schedule_runs_open ON schedule_runs (state) WHERE state = 'running';

  CREATE TABLE reminder_refusals (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    sender_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (person_id, sender_id)
  ) STRICT;

  CREATE TABLE today_visits (
    person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    at TEXT NOT NULL
  ) STRICT;
`
