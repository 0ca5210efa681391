export const agentLives = `
  ALTER TABLE agents ADD COLUMN former_names TEXT NOT NULL DEFAULT '[]'; -- JSON, newest last
  ALTER TABLE agents ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
`
