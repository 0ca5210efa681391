export const models = `
  -- A built-in provider's base_url is its file: absolute, or relative to the home's models folder.
  ALTER TABLE providers ADD COLUMN preset TEXT;
  ALTER TABLE providers ADD COLUMN served_window INTEGER;
  ALTER TABLE providers ADD COLUMN tools INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE providers ADD COLUMN price TEXT;

  ALTER TABLE agents ADD COLUMN fallbacks TEXT NOT NULL DEFAULT '[]'; -- a JSON list of provider ids
  ALTER TABLE agents ADD COLUMN background_provider_id TEXT REFERENCES providers;
  ALTER TABLE agents ADD COLUMN local_only INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE agents ADD COLUMN prompt_builder TEXT NOT NULL DEFAULT 'auto';
  ALTER TABLE agents ADD COLUMN prompt_preset TEXT NOT NULL DEFAULT 'standard';

  -- One row for each request to a model. It outlives its conversation, as the spending does.
  CREATE TABLE usage (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT REFERENCES agents, -- null for a step of a person's own workflow
    turn_id INTEGER, -- null for a step of any workflow
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    day TEXT NOT NULL, -- in the machine's time zone
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    estimated INTEGER NOT NULL,
    cost REAL -- null where the price was unknown
  ) STRICT;
  CREATE INDEX usage_by_day ON usage (person_id, day);
  CREATE INDEX usage_by_turn ON usage (turn_id);

  CREATE TABLE budgets (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    agent_id TEXT NOT NULL, -- empty for the cap on all of a person's agents together
    daily_tokens INTEGER,
    daily_cost REAL,
    PRIMARY KEY (person_id, agent_id)
  ) STRICT;
`
