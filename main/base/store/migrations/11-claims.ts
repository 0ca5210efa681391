export const claims = `
  CREATE TABLE claims_switch (is_on INTEGER NOT NULL) STRICT;
  INSERT INTO claims_switch VALUES (1);

  -- A claim through all its rewordings. Checks and attachments belong here, so a successor keeps them.
  CREATE TABLE claim_lines (
    number INTEGER PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX claim_lines_by_person ON claim_lines (person_id);

  -- In these tables agent_id is null for the person, and ended_by is 'person' or 'agent'.
  CREATE TABLE claims (
    id TEXT PRIMARY KEY,
    line INTEGER NOT NULL REFERENCES claim_lines ON DELETE CASCADE,
    text TEXT NOT NULL,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    ended_at TEXT,
    ended_by TEXT,
    successor_id TEXT
  ) STRICT;
  CREATE INDEX claims_by_line ON claims (line, ended_at);
  CREATE INDEX claims_by_agent ON claims (agent_id);

  CREATE TABLE checks (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    line INTEGER NOT NULL REFERENCES claim_lines ON DELETE CASCADE,
    spec TEXT NOT NULL, -- JSON, with its defaults filled in
    agent_id TEXT REFERENCES agents ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    ended_at TEXT,
    ended_by TEXT,
    successor_id TEXT
  ) STRICT;
  CREATE INDEX checks_by_line ON checks (line, ended_at);
  CREATE INDEX checks_by_agent ON checks (agent_id);

  CREATE TABLE claim_attachments (
    line INTEGER NOT NULL REFERENCES claim_lines ON DELETE CASCADE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    subject_kind TEXT NOT NULL,
    subject_name TEXT NOT NULL,
    ended_at TEXT,
    ended_by TEXT,
    UNIQUE (line, subject_kind, subject_name)
  ) STRICT;
  CREATE INDEX claim_attachments_by_subject
    ON claim_attachments (person_id, subject_kind, subject_name, line);

  -- What one check saw, or one speaker said, of one wording on one subject.
  CREATE TABLE evidence_sources (
    number INTEGER PRIMARY KEY,
    claim_id TEXT NOT NULL REFERENCES claims ON DELETE CASCADE,
    subject_kind TEXT NOT NULL,
    subject_name TEXT NOT NULL,
    check_id TEXT REFERENCES checks (id) ON DELETE CASCADE,
    is_said INTEGER NOT NULL,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX evidence_sources_by_claim ON evidence_sources (claim_id, subject_kind, subject_name);
  CREATE INDEX evidence_sources_by_check ON evidence_sources (check_id);
  CREATE INDEX evidence_sources_by_agent ON evidence_sources (agent_id);

  CREATE TABLE evidence (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source INTEGER NOT NULL REFERENCES evidence_sources ON DELETE CASCADE,
    occasion TEXT NOT NULL,
    path TEXT NOT NULL,
    run_id TEXT,
    version_hash TEXT NOT NULL,
    version_number INTEGER,
    at INTEGER NOT NULL, -- when the behaviour happened, in milliseconds
    sequence INTEGER NOT NULL,
    supports INTEGER NOT NULL,
    basis TEXT NOT NULL,
    content TEXT NOT NULL,
    locator TEXT,
    instrument TEXT NOT NULL,
    replayed INTEGER NOT NULL,
    taken_back INTEGER NOT NULL DEFAULT 0 -- its speaker said otherwise, or its step was resumed
  ) STRICT;
  CREATE INDEX evidence_by_time ON evidence (source, at, sequence);
  CREATE INDEX evidence_by_version ON evidence (source, version_hash, at, sequence);
  CREATE INDEX evidence_by_path ON evidence (source, occasion, path);
  CREATE INDEX evidence_by_verdict
    ON evidence (source, occasion, version_hash, supports, basis, taken_back, at, sequence);

  CREATE TABLE todos (
    id TEXT PRIMARY KEY,
    claim_id TEXT NOT NULL REFERENCES claims ON DELETE CASCADE,
    check_id TEXT NOT NULL REFERENCES checks (id) ON DELETE CASCADE,
    subject_kind TEXT NOT NULL,
    subject_name TEXT NOT NULL,
    occasion TEXT NOT NULL,
    path TEXT NOT NULL,
    state TEXT NOT NULL, -- open, answered, replaced or closed
    about TEXT NOT NULL, -- JSON: the observation, without what was seen
    observed TEXT -- JSON: what a person is shown of it, dropped when it is no longer open
  ) STRICT;
  CREATE INDEX todos_by_claim ON todos (claim_id, state);
  CREATE INDEX todos_by_observation ON todos (check_id, occasion, path);
  CREATE UNIQUE INDEX todos_open ON todos (check_id, subject_kind, subject_name) WHERE state = 'open';
`
