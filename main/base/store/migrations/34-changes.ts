export const changes = `
  CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    title TEXT NOT NULL,
    slug TEXT NOT NULL, -- names its notes' folder and its worktree
    created_at TEXT NOT NULL,
    ending TEXT CHECK (ending IN ('accepted', 'rejected')),
    delivery TEXT
  ) STRICT;
  CREATE INDEX changes_by_person ON changes (person_id, agent_id);

  -- The stages' text is in the vault alone.
  CREATE TABLE change_marks (
    change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
    mark TEXT NOT NULL -- who drafted or approved which revision, and the one that it came from
  ) STRICT;
  CREATE INDEX change_marks_by_change ON change_marks (change_id);

  CREATE TABLE change_claims (
    change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
    claim_id TEXT NOT NULL,
    fingerprint TEXT NOT NULL, -- of the criterion that it stands for
    is_own INTEGER NOT NULL, -- a change made it, and so a change may retire it
    PRIMARY KEY (change_id, claim_id)
  ) STRICT;

  CREATE TABLE change_packets (
    change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
    number INTEGER NOT NULL,
    packet TEXT NOT NULL,
    markdown TEXT, -- null once a note that it quotes is erased
    PRIMARY KEY (change_id, number)
  ) STRICT;

  CREATE TABLE change_results (
    change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
    number INTEGER NOT NULL,
    result TEXT NOT NULL,
    report TEXT NOT NULL,
    PRIMARY KEY (change_id, number)
  ) STRICT;
`
