import type { Method } from './method.ts'

export const sharingMethods = {} as const satisfies Record<string, Method>
