import type { Definition } from '../define.ts'

export const peopleCommands: Definition[] = []
