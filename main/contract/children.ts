import type { Method } from './method.ts'

export const childMethods = {} as const satisfies Record<string, Method>
