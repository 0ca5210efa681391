export const rulings = `
  ALTER TABLE actions ADD COLUMN ruling TEXT; -- unless it simply passed
  ALTER TABLE actions ADD COLUMN precedents TEXT; -- the gate's rulings, kept only while it waits

  -- A person's yes to one more try of what the gate held back and that could not wait.
  CREATE TABLE single_yeses (
    fingerprint TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    given_at TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;
`
