export const encoders = `
`
