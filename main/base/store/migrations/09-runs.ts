export const runs = `
`
