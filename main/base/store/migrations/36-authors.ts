export const authors = `
  CREATE INDEX note_history_by_author ON note_history (vault_id, author, at);
`
