import type { Method } from './method.ts'

export const importMethods = {} as const satisfies Record<string, Method>
