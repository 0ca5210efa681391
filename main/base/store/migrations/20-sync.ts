export const sync = `
`
