export const sharing = `
  ALTER TABLE agents ADD COLUMN standing TEXT NOT NULL DEFAULT 'member';

  CREATE TABLE vault_grants (
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE, -- a steward
    PRIMARY KEY (agent_id, vault_id)
  ) STRICT;

  -- It holds nothing of anyone's. Each person talks to an agent of their own that points here.
  CREATE TABLE household_agents (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    preset TEXT NOT NULL,
    note_path TEXT NOT NULL, -- in the shared vault
    for_guests INTEGER NOT NULL
  ) STRICT;
  ALTER TABLE agents ADD COLUMN household_id TEXT REFERENCES household_agents ON DELETE SET NULL;
  CREATE UNIQUE INDEX agents_by_household ON agents (household_id, person_id);

  -- A guest's link counts only while the agent is offered to guests.
  CREATE VIEW household_links AS
    SELECT agents.id AS agent_id, common.name, note_path, for_guests
    FROM agents
    JOIN household_agents AS common ON common.id = household_id
    JOIN people ON people.id = person_id
    WHERE role != 'guest' OR for_guests;

  CREATE TABLE shares (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE, -- the sender
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    created_at TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX shares_by_person ON shares (person_id);

  CREATE TABLE share_receivers (
    share_id TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    dismissed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (share_id, person_id)
  ) STRICT;
  CREATE INDEX share_receivers_by_person ON share_receivers (person_id);
`
