export const wakes = `
`
