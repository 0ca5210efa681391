export const links = `
  -- Whether passages that bear on a message join the agent's prompt.
  ALTER TABLE agents ADD COLUMN recall INTEGER NOT NULL DEFAULT 1;

  -- Links are kept as written and resolved when asked, so a new note changes no other note's rows.
  CREATE TABLE note_links (
    note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    target TEXT NOT NULL,
    name TEXT NOT NULL, -- the target's last part, folded, with .md
    line INTEGER NOT NULL,
    context TEXT NOT NULL,
    PRIMARY KEY (note_id, ordinal)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX note_links_by_name ON note_links (name);

  CREATE TABLE note_aliases (
    note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    alias TEXT NOT NULL, -- folded, with .md
    PRIMARY KEY (note_id, alias)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX note_aliases_by_alias ON note_aliases (alias);

  -- By what follows the last slash.
  CREATE INDEX notes_by_name ON notes (
    vault_id, substr(folded_path, length(rtrim(folded_path, replace(folded_path, '/', ''))) + 1)
  );
`
