export const errands = `
  -- The conversations that Croft began for some work, such as a workflow's step.
  CREATE TABLE errands (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    terms TEXT NOT NULL
  ) STRICT;
`
