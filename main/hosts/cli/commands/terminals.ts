import type { Definition } from '../define.ts'

export const terminalCommands: Definition[] = []
