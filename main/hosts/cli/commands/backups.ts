import type { Definition } from '../define.ts'

export const backupCommands: Definition[] = []
