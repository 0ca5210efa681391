import type { Definition } from '../define.ts'

export const forgettingCommands: Definition[] = []
