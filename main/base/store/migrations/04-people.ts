export const people = `
  ALTER TABLE people ADD COLUMN handle TEXT; -- null for the owner
  CREATE UNIQUE INDEX people_by_handle ON people (handle);
  ALTER TABLE people ADD COLUMN avatar TEXT NOT NULL DEFAULT 'initial';
  ALTER TABLE people ADD COLUMN passcode TEXT; -- an scrypt hash, with its settings and salt
  ALTER TABLE people ADD COLUMN recovery_code TEXT; -- a SHA-256
  ALTER TABLE people ADD COLUMN wrong_tries INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE people ADD COLUMN last_try_at TEXT;
  ALTER TABLE people ADD COLUMN lock_minutes INTEGER DEFAULT 10; -- null: never
  ALTER TABLE people ADD COLUMN leaving INTEGER NOT NULL DEFAULT 0; -- their erasure has begun

  ALTER TABLE tokens ADD COLUMN expires_at TEXT;

  -- Kept here since everyone at a window can read its own storage.
  CREATE TABLE drafts (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (person_id, key)
  ) STRICT;
`
