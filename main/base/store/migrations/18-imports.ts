export const imports = `
`
