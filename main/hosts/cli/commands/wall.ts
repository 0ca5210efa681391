import type { Definition } from '../define.ts'

export const wallCommands: Definition[] = []
