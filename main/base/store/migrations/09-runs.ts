export const runs = `
  CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE, -- the one that launched it
    conversation_id TEXT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    version TEXT,
    cassette TEXT,
    config TEXT, -- a lone step's, secrets and all, until it is done
    reached TEXT NOT NULL DEFAULT '[]', -- the workflows and custom steps that it has come to
    is_kept INTEGER NOT NULL,
    without_wall TEXT, -- the keys of what a person allowed to run while no wall stood
    state TEXT NOT NULL,
    inbox_id TEXT,
    error TEXT,
    started_at TEXT NOT NULL,
    ended_at TEXT
  ) STRICT;
  CREATE INDEX runs_by_person ON runs (person_id, number);
  CREATE INDEX runs_by_name ON runs (person_id, name, number);
  CREATE INDEX runs_by_agent ON runs (agent_id);
  CREATE INDEX runs_open ON runs (person_id) WHERE ended_at IS NULL;
  CREATE INDEX runs_unkept ON runs (ended_at) WHERE NOT is_kept;

  CREATE TABLE run_events (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    type TEXT NOT NULL,
    path TEXT NOT NULL,
    has_effect INTEGER NOT NULL, -- on the start of a process or an outside call
    call_key TEXT, -- the cassette's entry that it used up
    bytes INTEGER NOT NULL,
    details TEXT NOT NULL,
    input TEXT,
    output TEXT,
    PRIMARY KEY (run_id, number)
  ) STRICT;

  CREATE TRIGGER run_events_are_final BEFORE UPDATE ON run_events
  BEGIN SELECT RAISE(ABORT, 'a run''s log only grows'); END;

  -- The versions and checks of agents that a person has allowed to run.
  CREATE TABLE consents (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    key TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (person_id, agent_id, key)
  ) STRICT;
  CREATE INDEX consents_by_agent ON consents (agent_id);

  CREATE TABLE cassettes (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE, -- the one that recorded it
    name TEXT NOT NULL,
    calls INTEGER NOT NULL,
    at TEXT NOT NULL,
    UNIQUE (person_id, name)
  ) STRICT;
  CREATE INDEX cassettes_by_agent ON cassettes (agent_id);

  CREATE TABLE cassette_calls (
    cassette_id TEXT NOT NULL REFERENCES cassettes ON DELETE CASCADE,
    key TEXT NOT NULL, -- a hash of the request
    ordinal INTEGER NOT NULL, -- among equal requests
    answer TEXT NOT NULL,
    PRIMARY KEY (cassette_id, key, ordinal)
  ) STRICT;
`
