export const projects = `
`
