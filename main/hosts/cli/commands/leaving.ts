import type { Definition } from '../define.ts'

export const leavingCommands: Definition[] = []
