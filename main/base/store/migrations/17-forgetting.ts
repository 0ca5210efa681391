export const forgetting = `
  CREATE TABLE fingerprint_key (key BLOB NOT NULL) STRICT;
  INSERT INTO fingerprint_key VALUES (randomblob(32));

  -- A note that a person deleted, and that agents may not learn again.
  CREATE TABLE forgotten_notes (
    id TEXT PRIMARY KEY,
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    path TEXT, -- null once it is erased
    versions TEXT NOT NULL, -- a JSON list of the paths and revisions that it has had
    at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX forgotten_notes_by_path ON forgotten_notes (vault_id, path);

  CREATE TABLE forgotten_statements (
    number INTEGER PRIMARY KEY,
    note TEXT NOT NULL REFERENCES forgotten_notes ON DELETE CASCADE,
    fingerprint TEXT NOT NULL -- a keyed hash of each telling word, in order
  ) STRICT;
  CREATE INDEX forgotten_statements_by_note ON forgotten_statements (note);

  -- An erasure that has begun. Each column is emptied when the step that needs it is done.
  CREATE TABLE note_erasures (
    id TEXT PRIMARY KEY,
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    person_id TEXT REFERENCES people ON DELETE SET NULL,
    target TEXT, -- JSON: the note's places in history, and what it said
    rewrite TEXT -- JSON: the new history, while the branch and the indexes move to it
  ) STRICT;
`
