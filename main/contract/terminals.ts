import type { Method } from './method.ts'

export const terminalMethods = {} as const satisfies Record<string, Method>
