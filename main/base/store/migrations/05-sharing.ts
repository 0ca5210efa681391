export const sharing = `
  SELECT 1;
`
