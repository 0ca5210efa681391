import type { Definition } from '../define.ts'

export const recallCommands: Definition[] = []
