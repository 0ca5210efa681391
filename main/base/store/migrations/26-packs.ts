export const packs = `
  CREATE TABLE packs (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,
    given INTEGER NOT NULL DEFAULT 0,
    is_foreign INTEGER NOT NULL,
    heading TEXT NOT NULL, -- what is signed, with a hash of each part
    signature TEXT NOT NULL
  ) STRICT;
  CREATE INDEX packs_by_person ON packs (person_id);

  CREATE TABLE pack_parts (
    pack_id TEXT NOT NULL REFERENCES packs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE, -- the one that it quotes
    part TEXT NOT NULL,
    PRIMARY KEY (pack_id, position)
  ) STRICT;
  CREATE INDEX pack_parts_by_conversation ON pack_parts (conversation_id)
    WHERE conversation_id IS NOT NULL;

  -- A conversation that began from a pack quotes it. A deleted conversation's words leave that too.
  CREATE INDEX messages_with_packs ON messages (id) WHERE details ->> '$.wake.pack' IS NOT NULL;
  CREATE TRIGGER unquote_conversation AFTER DELETE ON conversations BEGIN
    UPDATE messages SET blocks = (
      SELECT json_group_array(json(iif(
        block.key IN (SELECT value ->> 'block' FROM json_each(details, '$.wake.pack.origins')
                      WHERE value ->> 'id' = old.id),
        json_object('type', 'text', 'text', '[This came from a conversation that is deleted.]'),
        block.value)))
      FROM json_each(blocks) AS block)
    WHERE details ->> '$.wake.pack' IS NOT NULL AND instr(details, old.id);
  END;
`
