export const recall = `
  DROP TABLE note_texts;
  DROP TABLE note_words;

  -- Why a read of this vault may be out of date. Null while it is validated.
  ALTER TABLE vaults ADD COLUMN unvalidated TEXT;

  -- Each vault has two: its notes at twice its id, and its agent's conversations right after.
  CREATE TABLE shelves (
    id INTEGER PRIMARY KEY,
    vault_id INTEGER NOT NULL REFERENCES vaults ON DELETE CASCADE,
    sources INTEGER NOT NULL DEFAULT 0,
    passages INTEGER NOT NULL DEFAULT 0, -- titles are not counted
    characters INTEGER NOT NULL DEFAULT 0,
    stamp INTEGER NOT NULL DEFAULT 0 -- changes with each of its passages
  ) STRICT;

  CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    note_id INTEGER REFERENCES notes ON DELETE CASCADE,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
    revision TEXT, -- what the read returned; of a conversation, the last position read
    unvalidated TEXT, -- its vault's label at that read
    characters INTEGER NOT NULL DEFAULT 0,
    due TEXT -- 'changed' to read what is new, 'whole' to begin again, or null
  ) STRICT;
  CREATE UNIQUE INDEX sources_by_note ON sources (note_id) WHERE note_id IS NOT NULL;
  CREATE UNIQUE INDEX sources_by_conversation ON sources (conversation_id)
    WHERE conversation_id IS NOT NULL;
  CREATE INDEX sources_due ON sources (shelf) WHERE due IS NOT NULL;
  CREATE INDEX sources_unvalidated ON sources (shelf) WHERE unvalidated IS NOT NULL;

  -- A passage's text never changes: a new one takes its place, with a higher serial.
  CREATE TABLE passages (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    shelf INTEGER NOT NULL,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    ordinal INTEGER NOT NULL CHECK (ordinal < 1 << 20), -- 0 is the title
    day INTEGER NOT NULL, -- since 1970
    message_id TEXT,
    text TEXT NOT NULL,
    UNIQUE (source, ordinal)
  ) STRICT;
  CREATE INDEX passages_by_shelf ON passages (shelf) WHERE ordinal > 0;
  CREATE INDEX passages_by_day ON passages (shelf, day, source) WHERE ordinal > 0;

  -- The rowid is shelf << 46 | source << 20 | ordinal, so visibility needs no join.
  CREATE VIRTUAL TABLE passage_words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'porter ascii'
  );

  -- A model reads a shelf's passages in the order of their serials, and has come this far.
  CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    model TEXT NOT NULL,
    serial INTEGER NOT NULL DEFAULT 0,
    UNIQUE (shelf, model)
  ) STRICT;

  CREATE TABLE vectors (
    serial INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    embedding INTEGER NOT NULL REFERENCES embeddings ON DELETE CASCADE,
    vector BLOB NOT NULL, -- a signed byte a dimension
    UNIQUE (serial, embedding)
  ) STRICT;
  CREATE INDEX vectors_by_embedding ON vectors (embedding, serial);

  CREATE TRIGGER vault_added AFTER INSERT ON vaults BEGIN
    INSERT INTO shelves (id, vault_id) VALUES (new.id * 2, new.id), (new.id * 2 + 1, new.id);
  END;

  CREATE TRIGGER source_added AFTER INSERT ON sources BEGIN
    UPDATE shelves SET sources = sources + 1 WHERE id = new.shelf;
  END;
  CREATE TRIGGER source_removed AFTER DELETE ON sources BEGIN
    UPDATE shelves SET sources = sources - 1 WHERE id = old.shelf;
  END;

  CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    UPDATE shelves SET stamp = random() >> 11, passages = passages + (new.ordinal > 0),
      characters = characters + iif(new.ordinal > 0, length(new.text), 0)
    WHERE id = new.shelf;
    UPDATE sources SET characters = characters + length(new.text)
    WHERE id = new.source AND new.ordinal > 0;
  END;
  CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    DELETE FROM passage_words WHERE rowid = old.shelf << 46 | (old.source << 20) | old.ordinal;
    UPDATE shelves SET stamp = random() >> 11, passages = passages - (old.ordinal > 0),
      characters = characters - iif(old.ordinal > 0, length(old.text), 0)
    WHERE id = old.shelf;
    UPDATE sources SET characters = characters - length(old.text)
    WHERE id = old.source AND old.ordinal > 0;
  END;

  -- However a conversation comes to be or grows, it falls due.
  CREATE TRIGGER conversation_added AFTER INSERT ON conversations BEGIN
    INSERT INTO sources (shelf, conversation_id, due)
    SELECT id * 2 + 1, new.id, 'whole' FROM vaults
    WHERE person_id = new.person_id AND agent_id = new.agent_id;
  END;
  CREATE TRIGGER conversation_titled AFTER UPDATE OF title ON conversations BEGIN
    UPDATE sources SET due = 'changed' WHERE conversation_id = new.id AND due IS NULL;
  END;
  CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    UPDATE sources SET due = 'changed' WHERE conversation_id = new.conversation_id AND due IS NULL;
  END;
  CREATE TRIGGER message_placed AFTER UPDATE OF position ON messages BEGIN
    UPDATE sources SET due = 'changed' WHERE conversation_id = new.conversation_id AND due IS NULL;
  END;
  CREATE TRIGGER message_rewritten AFTER UPDATE OF blocks ON messages BEGIN
    UPDATE sources SET due = 'whole' WHERE conversation_id = new.conversation_id;
  END;

  -- A workflow's step may be a sealed grader, whose words no agent is to recall.
  CREATE TRIGGER errand_added AFTER INSERT ON errands BEGIN
    DELETE FROM sources WHERE conversation_id = new.conversation_id;
  END;

  INSERT INTO shelves (id, vault_id)
  SELECT id * 2, id FROM vaults UNION ALL SELECT id * 2 + 1, id FROM vaults;

  INSERT INTO sources (shelf, note_id, due) SELECT vault_id * 2, id, 'whole' FROM notes;

  INSERT INTO sources (shelf, conversation_id, due)
  SELECT vaults.id * 2 + 1, conversations.id, 'whole'
  FROM conversations JOIN vaults USING (person_id, agent_id)
  WHERE conversations.id NOT IN (SELECT conversation_id FROM errands);
`
