export const compaction = `
  CREATE INDEX compactions ON messages (conversation_id, position)
    WHERE role = 'notice' AND blocks ->> '$[0].type' = 'compaction';
`
