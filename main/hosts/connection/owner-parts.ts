// What only the home's owner needs. It is imported late, so that a client starts without it.
export { openRuntime } from '../runtime/index.ts'
export { openSourcePort, serveInside, startServer } from '../server/index.ts'
