export const imports = `
  CREATE TABLE imports (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    source TEXT NOT NULL,
    format TEXT,
    state TEXT NOT NULL,
    outcome TEXT, -- counts, skips and error, as JSON; null until it has ended
    started_at TEXT NOT NULL
  ) STRICT;

  -- A row for each import that added to a conversation. It outlives the conversation, so that a
  -- deleted one is not brought back.
  CREATE TABLE imported_conversations (
    id INTEGER PRIMARY KEY,
    import_id TEXT NOT NULL REFERENCES imports ON DELETE CASCADE,
    origin TEXT NOT NULL, -- a hash of its id in the export
    conversation_id TEXT REFERENCES conversations ON DELETE SET NULL,
    messages_before INTEGER NOT NULL,
    messages INTEGER NOT NULL,
    digest TEXT NOT NULL, -- of those messages
    title_digest TEXT NOT NULL,
    is_settled INTEGER NOT NULL -- 0 until all of its messages are stored
  ) STRICT;
  CREATE INDEX imported_conversations_by_origin ON imported_conversations (origin);
  CREATE INDEX imported_conversations_by_import ON imported_conversations (import_id, is_settled);
  CREATE INDEX imported_conversations_by_conversation ON imported_conversations (conversation_id);

  CREATE TABLE imported_notes (
    id INTEGER PRIMARY KEY,
    import_id TEXT NOT NULL REFERENCES imports ON DELETE CASCADE,
    path_digest TEXT NOT NULL, -- not the path, which must go if the note is erased
    previous TEXT,
    revision TEXT NOT NULL,
    place TEXT NOT NULL, -- a hash of where the source lay
    owner TEXT, -- a hash of the account or project that the export gives it to
    as_of TEXT, -- the time of the export's latest conversation
    is_erased INTEGER NOT NULL,
    unsettled_path TEXT -- set around the commit that makes or undoes it
  ) STRICT;
  CREATE INDEX imported_notes_by_path ON imported_notes (path_digest);
  CREATE INDEX imported_notes_by_import ON imported_notes (import_id, unsettled_path);

  -- The names of what was skipped or updated may include that of a note which is being erased.
  CREATE TRIGGER erasure_begun_for_imports AFTER INSERT ON note_erasures BEGIN
    UPDATE imports SET outcome = json_set(outcome, '$.skipped', json('[]'), '$.remarks', json('[]'))
    WHERE agent_id = (SELECT agent_id FROM vaults WHERE id = new.vault_id);
  END;

  -- Undoing an import can take the end off a conversation, which the index must then read afresh.
  CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
    UPDATE sources SET due = 'whole'
    WHERE conversation_id = old.conversation_id AND due IS NOT 'whole';
  END;
`
