import type { Definition } from '../define.ts'

export const importCommands: Definition[] = []
