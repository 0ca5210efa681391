export const meaning = `
  CREATE TABLE entry_vectors (
    note_id INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
    revision TEXT NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL -- a signed byte a dimension
  ) STRICT;

  -- New facts and decisions that have yet to be compared with those in force.
  CREATE TABLE uncompared_entries (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id TEXT NOT NULL UNIQUE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE
  ) STRICT;

  CREATE TABLE settled_contradictions (
    pair TEXT NOT NULL, -- a keyed hash of an entry and of the words that went against it
    person_id TEXT REFERENCES people ON DELETE CASCADE, -- null where both are the household's
    both_true INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX settled_contradictions_by_pair ON settled_contradictions (pair);

  -- A contradiction that a ruling found has that ruling's number as its revision.
  CREATE INDEX contradictions_by_ruling ON inbox_items (subject_revision)
    WHERE kind = 'contradiction';
  CREATE TRIGGER contradictions_go_with_their_words AFTER UPDATE OF words ON audit_entries BEGIN
    DELETE FROM inbox_items
    WHERE kind = 'contradiction' AND subject_revision = CAST(old.number AS TEXT);
  END;
`
