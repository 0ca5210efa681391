export const verifier = `
`
