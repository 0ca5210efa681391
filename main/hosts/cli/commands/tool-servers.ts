import type { Definition } from '../define.ts'

export const toolServerCommands: Definition[] = []
