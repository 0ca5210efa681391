export const encoders = `
  -- provider_id is no foreign key: a choice outlives its provider, so that its person is told why it ended.
  CREATE TABLE embedding_servers (
    person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    provider_id TEXT,
    base_url TEXT NOT NULL,
    model TEXT NOT NULL,
    query_prefix TEXT NOT NULL,
    passage_prefix TEXT NOT NULL,
    dimensions INTEGER NOT NULL
  ) STRICT;
`
