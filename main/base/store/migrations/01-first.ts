export const first = `
  CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT, -- null for an owner who has not been through first run
    role TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE providers (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    base_url TEXT NOT NULL,
    model TEXT NOT NULL,
    context_window INTEGER,
    vision INTEGER NOT NULL,
    key_storage TEXT,
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    voice_path TEXT NOT NULL,
    provider_id TEXT REFERENCES providers,
    approvals TEXT NOT NULL,
    cadences INTEGER, -- null until a person chooses
    tools_off TEXT NOT NULL, -- a JSON list
    created_at TEXT NOT NULL,
    UNIQUE (person_id, folded_name)
  ) STRICT;

  CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT REFERENCES agents ON DELETE CASCADE,
    created_at TEXT NOT NULL
  ) STRICT;

  -- A holder is 'machine' or an agent's id. Its newest key signs; all of them verify.
  CREATE TABLE public_keys (
    id INTEGER PRIMARY KEY,
    holder TEXT NOT NULL,
    public_key TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX public_keys_by_holder ON public_keys (holder);

  CREATE TABLE folders (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    role TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (person_id, role)
  ) STRICT;

  CREATE TABLE folder_grants (
    person_id TEXT NOT NULL,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    role TEXT NOT NULL,
    PRIMARY KEY (person_id, agent_id, role),
    FOREIGN KEY (person_id, role) REFERENCES folders ON DELETE CASCADE
  ) STRICT;

  CREATE TABLE vaults (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    folder TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people, -- who answers for its outside edits
    agent_id TEXT REFERENCES agents DEFERRABLE INITIALLY DEFERRED,
    head TEXT NOT NULL, -- the last accepted commit, which the indexes below describe
    git_index_head TEXT, -- the commit that git's own index was last written from
    trust_editor INTEGER NOT NULL DEFAULT 0,
    UNIQUE (person_id, agent_id)
  ) STRICT;

  CREATE TABLE write_intents (
    vault_id INTEGER PRIMARY KEY REFERENCES vaults ON DELETE CASCADE,
    intent TEXT NOT NULL
  ) STRICT;

  CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    path TEXT NOT NULL,
    folded_path TEXT NOT NULL,
    revision TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    description TEXT NOT NULL,
    file_stamp TEXT, -- the working file's size and times when it last matched the revision
    UNIQUE (vault_id, path)
  ) STRICT;
  CREATE INDEX notes_by_folded_path ON notes (vault_id, folded_path);

  CREATE TABLE note_history (
    id INTEGER PRIMARY KEY,
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    path TEXT NOT NULL,
    revision TEXT,
    previous_revision TEXT,
    moved_from TEXT,
    commit_id TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    summary TEXT NOT NULL
  ) STRICT;
  CREATE INDEX note_history_by_path ON note_history (vault_id, path);
  CREATE INDEX note_history_by_vault ON note_history (vault_id);

  CREATE TABLE note_texts (
    key INTEGER PRIMARY KEY, -- also the rowid in note_words
    id TEXT NOT NULL,
    revision TEXT NOT NULL,
    description TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE VIRTUAL TABLE note_words USING fts5 (
    title, body, content = '', contentless_delete = 1, tokenize = 'porter ascii'
  );

  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people,
    agent_id TEXT NOT NULL REFERENCES agents,
    title TEXT, -- null until the first message
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX conversations_by_person ON conversations (person_id, updated_at, id);

  CREATE TABLE messages (
    id TEXT NOT NULL UNIQUE,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position INTEGER, -- null while it is queued
    role TEXT NOT NULL,
    blocks TEXT NOT NULL,
    details TEXT NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (conversation_id, position)
  ) STRICT;

  CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    state TEXT NOT NULL,
    rounds INTEGER NOT NULL DEFAULT 0,
    reply TEXT,
    error TEXT,
    started_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turns_by_conversation ON turns (conversation_id);
  CREATE INDEX turns_running ON turns (state) WHERE state = 'running';

  CREATE TABLE actions (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people,
    agent_id TEXT NOT NULL REFERENCES agents,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
    call_id TEXT,
    name TEXT NOT NULL,
    input TEXT, -- kept only until the action ends
    summary TEXT NOT NULL,
    state TEXT NOT NULL,
    error TEXT,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX actions_by_conversation ON actions (conversation_id);
  CREATE INDEX actions_running ON actions (state) WHERE state = 'running';

  CREATE TABLE inbox_items (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    subject TEXT NOT NULL,
    subject_revision TEXT NOT NULL,
    state TEXT NOT NULL,
    card TEXT, -- what a person is shown; this and the payload are dropped when the item closes
    payload TEXT,
    answer TEXT,
    note TEXT,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX inbox_by_state ON inbox_items (state, person_id);
  CREATE UNIQUE INDEX inbox_open_subjects ON inbox_items (kind, subject) WHERE state = 'open';

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id TEXT, -- null where the whole household may see it
    event TEXT NOT NULL,
    at TEXT NOT NULL
  ) STRICT;
`
