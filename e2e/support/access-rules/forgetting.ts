export const methods = {}

export const events = {}
