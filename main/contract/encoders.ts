import type { Method } from './method.ts'

export const encoderMethods = {} as const satisfies Record<string, Method>
