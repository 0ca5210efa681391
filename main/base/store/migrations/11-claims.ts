export const claims = `
  CREATE TABLE claims_switch (is_on INTEGER NOT NULL) STRICT;
  INSERT INTO claims_switch VALUES (1);
`
