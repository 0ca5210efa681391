import type { Definition } from '../define.ts'

export const outsideAgentCommands: Definition[] = []
