import type { Method } from './method.ts'

export const forgettingMethods = {} as const satisfies Record<string, Method>
