import type { Definition } from '../define.ts'

export const fenceCommands: Definition[] = []
