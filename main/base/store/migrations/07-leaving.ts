const refuseForLeavers = (table: string) => `
  CREATE TRIGGER no_${table}_for_leavers BEFORE INSERT ON ${table}
  WHEN (SELECT leaving FROM people WHERE id = NEW.person_id)
  BEGIN SELECT RAISE(ABORT, 'that person is being erased'); END;`

export const leaving = `
  -- A guest has a row here from their first sign-in until what they made is erased.
  CREATE TABLE visits (
    person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    began_at TEXT NOT NULL,
    lapses_at TEXT, -- when the last of their tokens expires
    kept_at TEXT,
    kept_by TEXT REFERENCES people ON DELETE SET NULL
  ) STRICT;

  CREATE TRIGGER a_guest_arrives AFTER INSERT ON tokens
  WHEN NEW.agent_id IS NULL AND (SELECT role FROM people WHERE id = NEW.person_id) = 'guest'
  BEGIN
    INSERT INTO visits (person_id, began_at, lapses_at)
    VALUES (NEW.person_id, NEW.created_at, NEW.expires_at)
    ON CONFLICT DO UPDATE SET lapses_at = excluded.lapses_at;
  END;

  -- These rows stand for folders and secrets. A call that was under way when an erasure began must
  -- not add one behind its back.
  ${['vaults', 'providers', 'tool_servers'].map(refuseForLeavers).join('\n')}
`
