export const recall = `
`
