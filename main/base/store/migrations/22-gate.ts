export const gate = `
  CREATE TABLE gate_policies (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    target TEXT NOT NULL, -- the id of an agent, of a project, or of that very person
    kind TEXT NOT NULL,
    policy TEXT,
    judge INTEGER NOT NULL,
    PRIMARY KEY (person_id, target)
  ) STRICT, WITHOUT ROWID;

  -- Hashes alone, so it stays whole when words, or a person's entries, are erased.
  CREATE TABLE audit_chain (
    number INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    seal TEXT NOT NULL,
    hash TEXT NOT NULL
  ) STRICT;
  CREATE TRIGGER audit_chain_is_never_changed BEFORE UPDATE ON audit_chain
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_chain_is_never_cut BEFORE DELETE ON audit_chain
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_chain_grows_at_its_end BEFORE INSERT ON audit_chain
    WHEN new.number <= (SELECT max(number) FROM audit_chain)
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;

  -- The newest link that is known to be on the disk.
  CREATE TABLE audit_synced (number INTEGER NOT NULL) STRICT;
  INSERT INTO audit_synced VALUES (0);

  CREATE TABLE audit_entries (
    number INTEGER PRIMARY KEY, -- that of its link
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT,
    conversation_id TEXT, -- it outlasts the conversation
    at TEXT NOT NULL,
    type TEXT NOT NULL,
    about INTEGER, -- an earlier entry
    kind TEXT,
    verdict TEXT,
    drift REAL,
    facts TEXT NOT NULL, -- JSON that quotes nobody
    words_hash TEXT NOT NULL,
    words TEXT -- JSON, with the salt of its hash; null once erased
  ) STRICT;
  CREATE INDEX audit_entries_by_person ON audit_entries (person_id);
  CREATE INDEX audit_entries_flagged ON audit_entries (person_id) WHERE verdict IS NOT 'pass';
  CREATE INDEX audit_entries_by_conversation ON audit_entries (conversation_id)
    WHERE conversation_id IS NOT NULL;
  CREATE INDEX audit_entries_by_subject ON audit_entries (about) WHERE about IS NOT NULL;

  CREATE TRIGGER audit_facts_are_never_changed
    BEFORE UPDATE OF number, person_id, agent_id, conversation_id, at, type, about, kind, verdict,
      drift, facts, words_hash ON audit_entries
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_words_are_only_erased BEFORE UPDATE OF words ON audit_entries
    WHEN new.words IS NOT NULL
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_entries_go_only_with_their_person BEFORE DELETE ON audit_entries
    WHEN EXISTS (SELECT 1 FROM people WHERE id = old.person_id)
    BEGIN SELECT raise(ABORT, 'the audit log is append-only'); END;
  CREATE TRIGGER audit_words_go_with_their_conversation AFTER DELETE ON conversations
    BEGIN UPDATE audit_entries SET words = NULL WHERE conversation_id = old.id; END;

  CREATE TABLE false_alarms (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    entry INTEGER NOT NULL, -- in the audit log, which has its words
    position INTEGER NOT NULL, -- among that entry's findings and doubts
    fingerprint TEXT NOT NULL, -- a keyed hash of the words, and of what they went against
    at TEXT NOT NULL,
    UNIQUE (entry, position)
  ) STRICT;
  CREATE INDEX false_alarms_by_fingerprint ON false_alarms (person_id, fingerprint);
`
