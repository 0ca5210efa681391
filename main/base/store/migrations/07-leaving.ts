export const leaving = `
  SELECT 1;
`
