import type { Definition } from '../define.ts'

export const actionCommands: Definition[] = []
