export const councils = `
  CREATE TABLE pools (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    purpose TEXT NOT NULL,
    own_memory INTEGER NOT NULL,
    UNIQUE (person_id, folded_name)
  ) STRICT;

  CREATE TABLE pool_agents (
    pool_id TEXT NOT NULL REFERENCES pools ON DELETE CASCADE,
    part TEXT NOT NULL, -- member or asker
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    UNIQUE (pool_id, part, agent_id)
  ) STRICT;

  -- A task that one agent handed to another. It outlives its pool and the conversation that it came
  -- from, because it is what keeps the member's conversation narrowed.
  CREATE TABLE handovers (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    pool_id TEXT REFERENCES pools ON DELETE SET NULL,
    pool_name TEXT NOT NULL,
    askers TEXT NOT NULL, -- JSON: the id of each agent that it has passed through, in order
    first_conversation_id TEXT NOT NULL,
    first_turn_id INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX handovers_by_origin ON handovers (first_conversation_id, first_turn_id);

  CREATE TABLE councils (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    about_person_id TEXT REFERENCES people ON DELETE CASCADE, -- whose inbox item it reviews
    about_note TEXT, -- the id of the note that it reviews, or that the item would change
    title TEXT NOT NULL,
    question TEXT NOT NULL,
    subject TEXT, -- JSON. A note or an inbox item is named, never copied.
    members TEXT NOT NULL, -- JSON
    local_only INTEGER NOT NULL,
    cap REAL,
    allow_unpriced INTEGER NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX councils_by_person ON councils (person_id);

  CREATE TABLE council_rounds (
    council_id TEXT NOT NULL REFERENCES councils ON DELETE CASCADE,
    number INTEGER NOT NULL,
    follow_up TEXT,
    state TEXT NOT NULL,
    error TEXT,
    picked INTEGER,
    PRIMARY KEY (council_id, number)
  ) STRICT;

  CREATE TABLE council_contributions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    council_id TEXT NOT NULL REFERENCES councils ON DELETE CASCADE,
    round INTEGER NOT NULL,
    stage TEXT NOT NULL,
    member TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    said TEXT NOT NULL DEFAULT '{}', -- JSON: its text, error, warnings and model
    known_cost REAL NOT NULL DEFAULT 0,
    is_cost_known INTEGER NOT NULL DEFAULT 1
  ) STRICT;
  CREATE INDEX council_contributions_by_council ON council_contributions (council_id);
`
