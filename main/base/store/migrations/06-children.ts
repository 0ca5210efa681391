export const children = `
  SELECT 1;
`
