export const verifier = `
  CREATE TABLE verify_passes (
    run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    state TEXT NOT NULL CHECK (state IN ('pending', 'settled', 'failed')),
    -- A pass settles only if it was not requested again while it was under way.
    requests INTEGER NOT NULL,
    is_asked INTEGER NOT NULL,
    error TEXT
  ) STRICT;
  CREATE INDEX pending_passes ON verify_passes (state) WHERE state = 'pending';

  -- What became of a check in a run's pass. With no run, what became of it last.
  CREATE TABLE check_outcomes (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    subject_kind TEXT NOT NULL,
    subject_name TEXT NOT NULL,
    run_id TEXT REFERENCES verify_passes ON DELETE CASCADE,
    check_id TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    detail TEXT
  ) STRICT;
  CREATE INDEX outcomes_of_subjects ON check_outcomes (person_id, subject_kind, subject_name, run_id);
  CREATE INDEX outcomes_of_runs ON check_outcomes (run_id);
  CREATE INDEX outcomes_awaiting_consent ON check_outcomes (person_id) WHERE reason = 'unapproved';

  -- It outlives runs and checks, so that removing either gives no budget back.
  CREATE TABLE check_costs (
    person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    subject_kind TEXT NOT NULL,
    subject_name TEXT NOT NULL,
    day TEXT NOT NULL,
    occasion TEXT NOT NULL, -- the run that was looked at, or what stands in for one
    check_id TEXT NOT NULL,
    dollars REAL NOT NULL,
    unpriced INTEGER NOT NULL,
    PRIMARY KEY (person_id, subject_kind, subject_name, day, occasion, check_id)
  ) STRICT;
  CREATE INDEX costs_of_occasions ON check_costs (occasion);
  CREATE INDEX costs_of_checks ON check_costs (check_id);
`
