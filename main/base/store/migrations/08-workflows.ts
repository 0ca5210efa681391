export const workflows = `
`
