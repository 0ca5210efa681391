import type { Method } from './method.ts'

export const syncMethods = {} as const satisfies Record<string, Method>
