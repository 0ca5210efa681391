import type { Method } from './method.ts'

export const toolServerMethods = {} as const satisfies Record<string, Method>
