export const workflows = `
  -- A person's workflow or custom step.
  CREATE TABLE definitions (
    id INTEGER PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('workflow', 'step')),
    name TEXT NOT NULL,
    creator_id TEXT REFERENCES agents ON DELETE CASCADE, -- null for the person
    active_number INTEGER NOT NULL,
    sealed INTEGER NOT NULL DEFAULT 0,
    retired_at TEXT,
    UNIQUE (person_id, kind, name)
  ) STRICT;
  CREATE INDEX definitions_by_creator ON definitions (creator_id);

  CREATE TABLE definition_versions (
    definition_id INTEGER NOT NULL REFERENCES definitions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    hash TEXT NOT NULL,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE, -- null for the person
    published_at TEXT NOT NULL,
    description TEXT NOT NULL,
    text TEXT NOT NULL, -- the YAML or the source
    -- JSON: a workflow's steps as they were read, so that a version means the same to a later
    -- Croft; or a custom step's config schema.
    meaning TEXT NOT NULL,
    PRIMARY KEY (definition_id, number),
    UNIQUE (definition_id, hash)
  ) STRICT;
  CREATE INDEX definition_versions_by_agent ON definition_versions (agent_id);
`
