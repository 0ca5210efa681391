export const stepConversations = `
  -- The conversations that steps of workflows began. An agent has fewer tools in them.
  CREATE TABLE step_conversations (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    tools TEXT -- the step's globs as a JSON list, or null where it gave none
  ) STRICT;
`
