import type { Method } from './method.ts'

export const recallMethods = {} as const satisfies Record<string, Method>
