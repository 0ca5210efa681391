export const projects = `
  -- A removed project keeps its name, so that no other folder inherits the claims made about it.
  CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT NOT NULL,
    path TEXT NOT NULL, -- a real location, relative to the home where it lies in a workspace
    created_at TEXT NOT NULL,
    removed_at TEXT,
    UNIQUE (person_id, name),
    UNIQUE (person_id, path)
  ) STRICT;
`
