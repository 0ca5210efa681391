export const inventory = `
  -- What parsing found, so that only changed files are parsed again. It can always be rebuilt.
  CREATE TABLE inventory_readings (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    path TEXT NOT NULL,
    reading TEXT NOT NULL, -- JSON
    PRIMARY KEY (project_id, path)
  ) STRICT;

  CREATE TRIGGER inventory_of_removed_project AFTER UPDATE OF removed_at ON projects
  WHEN new.removed_at IS NOT NULL
  BEGIN
    DELETE FROM inventory_readings WHERE project_id = new.id;
  END;

  -- The proposals from a project's own documents that were answered, by a hash of their text.
  CREATE TABLE onboarding_answers (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    digest TEXT NOT NULL,
    PRIMARY KEY (project_id, digest)
  ) STRICT, WITHOUT ROWID;
`
