import type { Definition } from '../define.ts'

export const childCommands: Definition[] = []
