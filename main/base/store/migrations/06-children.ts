export const children = `
  -- A child or a guest who has no row has the default rules.
  CREATE TABLE child_rules (
    person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    rules TEXT NOT NULL, -- JSON
    readable_since TEXT -- null while adults cannot read their conversations
  ) STRICT;

  ALTER TABLE inbox_items ADD COLUMN needs_adult INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE inbox_items ADD COLUMN answered_by TEXT REFERENCES people ON DELETE SET NULL;

  ALTER TABLE providers ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
  -- Its name when other people could last see it; null if they never could.
  ALTER TABLE providers ADD COLUMN shared_name TEXT;
  -- Only its name is left, because another person's agent still has it as a model.
  ALTER TABLE providers ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
  UPDATE providers SET shared_name = name
    WHERE person_id IN (SELECT id FROM people WHERE role = 'owner');
`
