export const sync = `
  CREATE TABLE sync_links (
    vault_id INTEGER PRIMARY KEY REFERENCES vaults ON DELETE CASCADE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE, -- who linked it
    link TEXT NOT NULL -- JSON: the remote, and what was last seen there. Never the token.
  ) STRICT;

  -- These outlast a link, so that linking again cannot bring an erased note back.
  CREATE TABLE sync_remotes (
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    url TEXT NOT NULL,
    holds_erased INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (vault_id, url)
  ) STRICT;

  -- A history was rewritten here, and the commit that tells other machines is still to be made.
  CREATE TABLE sync_rewrites (
    vault_id INTEGER PRIMARY KEY REFERENCES vaults ON DELETE CASCADE,
    had TEXT NOT NULL -- JSON: the commits of the old history that had been synced
  ) STRICT;
`
