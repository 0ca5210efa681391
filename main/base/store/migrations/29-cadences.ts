export const cadences = `
  CREATE TABLE cadence_counts (
    agent_id TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    since_reflection INTEGER NOT NULL DEFAULT 0,
    since_archivist INTEGER NOT NULL DEFAULT 0,
    archived TEXT NOT NULL DEFAULT '[]' -- a hash of each journal note that a synthesis has read
  ) STRICT;

  CREATE TABLE cadence_dues (
    id INTEGER PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    cadence TEXT NOT NULL,
    source_id TEXT REFERENCES conversations ON DELETE CASCADE, -- what the subconscious is to read,
    since INTEGER NOT NULL, -- and from which place
    interruptions INTEGER NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX cadence_dues_once ON cadence_dues (agent_id, cadence, coalesce(source_id, ''));
  CREATE INDEX cadence_dues_by_source ON cadence_dues (source_id);

  -- A pass is an errand, and all that it did is in that conversation.
  CREATE TABLE cadence_passes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL UNIQUE REFERENCES conversations ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    at TEXT NOT NULL,
    task TEXT NOT NULL
  ) STRICT;
  CREATE INDEX cadence_passes_by_agent ON cadence_passes (agent_id, id);
`
