export const backups = `
  CREATE TABLE backups (
    path TEXT PRIMARY KEY,
    place TEXT NOT NULL, -- what is closed to agents: Croft's folder of backups, or else the file
    kind TEXT NOT NULL CHECK (kind IN ('manual', 'daily', 'inherited')),
    at TEXT NOT NULL,
    encrypted INTEGER NOT NULL,
    bytes INTEGER, -- null while it is being written
    gaps INTEGER NOT NULL DEFAULT 0, -- vaults that could not be read whole
    verified_at TEXT,
    fault TEXT -- what its last verification found
  ) STRICT;

  -- It has one row while daily backups are on.
  CREATE TABLE daily_backups (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    folder TEXT NOT NULL,
    keep INTEGER NOT NULL,
    secret_entry TEXT, -- where the secret store has the passphrase; null without one
    secret_storage TEXT,
    failure TEXT, -- JSON: why the last attempt failed
    stopped INTEGER NOT NULL DEFAULT 0 -- by a restore, until the owner chooses anew
  ) STRICT;
`
