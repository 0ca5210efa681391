export const senses = `
  CREATE TABLE sense_sources (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT NOT NULL,
    token_hash TEXT UNIQUE,
    silent_after_seconds INTEGER NOT NULL,
    pulse TEXT NOT NULL, -- when it was last heard, and of what
    PRIMARY KEY (person_id, name)
  ) STRICT;

  -- A person has a row while their presence is on. The household's has no person.
  CREATE TABLE sense_beliefs (
    person_id TEXT UNIQUE REFERENCES people ON DELETE CASCADE,
    beliefs TEXT NOT NULL
  ) STRICT;
  INSERT INTO sense_beliefs VALUES (NULL, '{}');

  CREATE TABLE sense_chronology (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id TEXT REFERENCES people ON DELETE CASCADE, -- null: the household's
    is_minor INTEGER NOT NULL,
    is_presence INTEGER NOT NULL,
    at TEXT NOT NULL,
    entry TEXT NOT NULL,
    evidence TEXT NOT NULL
  ) STRICT;
  CREATE INDEX sense_chronology_by_scope ON sense_chronology (person_id, is_minor, id);

  CREATE TABLE sense_rules (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    id TEXT NOT NULL,
    rule TEXT, -- null: a default as it began
    is_met INTEGER NOT NULL DEFAULT 0,
    acted_at TEXT,
    conversation_id TEXT REFERENCES conversations ON DELETE SET NULL,
    PRIMARY KEY (person_id, id)
  ) STRICT;
  CREATE INDEX sense_rules_by_conversation ON sense_rules (conversation_id);

  CREATE TABLE sense_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    at TEXT NOT NULL,
    sender TEXT NOT NULL,
    text TEXT NOT NULL,
    is_presence INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'shown', 'read'))
  ) STRICT;
  CREATE INDEX notices_by_person ON notices (person_id, id);

  CREATE TABLE atmospheres (
    agent_id TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    palette TEXT NOT NULL
  ) STRICT;
`
