export const backups = `
`
