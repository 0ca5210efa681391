export const skills = `
  -- Part of the note index: what each note under skills/<name>/ is to its skill.
  CREATE TABLE skill_notes (
    note_id INTEGER PRIMARY KEY REFERENCES notes ON DELETE CASCADE,
    skill TEXT NOT NULL,
    file TEXT NOT NULL, -- the path that the note stands for, from the skill's folder
    problem TEXT,
    warning TEXT
  ) STRICT;
`
