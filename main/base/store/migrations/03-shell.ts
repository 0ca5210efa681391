export const shell = `
  ALTER TABLE agents ADD COLUMN network INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE agents ADD COLUMN private_hosts TEXT NOT NULL DEFAULT '[]'; -- a JSON list

  ALTER TABLE tokens ADD COLUMN id TEXT; -- null for a token that Croft made for itself
  ALTER TABLE tokens ADD COLUMN label TEXT;
  ALTER TABLE tokens ADD COLUMN last_used_at TEXT;

  ALTER TABLE actions ADD COLUMN via TEXT; -- null in a conversation, or for a method
  CREATE INDEX actions_outside ON actions (person_id, agent_id) WHERE conversation_id IS NULL;
  CREATE INDEX actions_waiting ON actions (person_id, agent_id, conversation_id)
    WHERE state = 'waiting';

  ALTER TABLE inbox_items ADD COLUMN grant_offer TEXT; -- chosen with the answer

  CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE, -- null: anywhere
    rule TEXT NOT NULL, -- JSON
    scope TEXT NOT NULL, -- the words that the person agreed to
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX grants_by_agent ON grants (person_id, agent_id);

  CREATE TABLE working_folders (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    path TEXT NOT NULL, -- relative where it lies in the workspace
    PRIMARY KEY (person_id, agent_id)
  ) STRICT;

  CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    command TEXT NOT NULL,
    state TEXT NOT NULL,
    ending TEXT,
    exit_status INTEGER,
    output TEXT, -- null until it has ended
    started_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE tool_servers (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT NOT NULL,
    definition TEXT NOT NULL, -- JSON, without its secrets
    secret_storage TEXT, -- null where it has none
    tools TEXT, -- JSON, as it last listed them; null if it never has
    failure TEXT, -- JSON: why the last attempt to reach it failed
    created_at TEXT NOT NULL,
    UNIQUE (person_id, name)
  ) STRICT;

  CREATE TABLE tool_server_agents (
    server_id TEXT NOT NULL REFERENCES tool_servers ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    tools_off TEXT NOT NULL DEFAULT '[]', -- a JSON list
    PRIMARY KEY (server_id, agent_id)
  ) STRICT;
`
