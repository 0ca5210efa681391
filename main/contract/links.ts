import type { Method } from './method.ts'

export const linkMethods = {} as const satisfies Record<string, Method>
