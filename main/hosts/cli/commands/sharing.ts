import type { Definition } from '../define.ts'

export const sharingCommands: Definition[] = []
