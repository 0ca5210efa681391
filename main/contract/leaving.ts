import type { Method } from './method.ts'

export const leavingMethods = {} as const satisfies Record<string, Method>
