import type { Definition } from '../define.ts'

export const encoderCommands: Definition[] = []
