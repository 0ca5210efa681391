export const governed = `
  -- What each note under governed/ says. It is rebuilt with the notes.
  CREATE TABLE governed_entries (
    note_id INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
    id TEXT NOT NULL UNIQUE,
    change INTEGER NOT NULL UNIQUE, -- governed_counts.changes when it was written
    position TEXT NOT NULL UNIQUE, -- when it was decided, then its id
    kind TEXT,
    project TEXT,
    in_force INTEGER NOT NULL,
    folded TEXT NOT NULL, -- its text and reason, for searching
    entry TEXT, -- JSON, unless there is a problem
    problem TEXT
  ) STRICT;
  CREATE INDEX governed_entries_malformed ON governed_entries (note_id) WHERE problem IS NOT NULL;

  -- One row, by which the entries in memory know that they are behind.
  CREATE TABLE governed_counts (changes INTEGER NOT NULL, removals INTEGER NOT NULL) STRICT;
  INSERT INTO governed_counts VALUES (0, 0);
  CREATE TRIGGER governed_entry_removed AFTER DELETE ON governed_entries BEGIN
    UPDATE governed_counts SET changes = changes + 1, removals = removals + 1;
  END;

  -- A proposal that was made in a conversation quotes it.
  CREATE TRIGGER proposals_go_with_their_conversation AFTER DELETE ON conversations BEGIN
    UPDATE inbox_items SET state = 'withdrawn', card = NULL, payload = NULL
    WHERE kind = 'proposal' AND state = 'open' AND card ->> 'conversationId' = old.id;
  END;
`
