import type { Definition } from '../define.ts'

export const syncCommands: Definition[] = []
