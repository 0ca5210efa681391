import type { Method } from './method.ts'

export const backupMethods = {} as const satisfies Record<string, Method>
