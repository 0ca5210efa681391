export const forgetting = `
`
