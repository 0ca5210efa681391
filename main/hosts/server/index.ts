export {
  agentHeader,
  callerOf,
  type Credentials,
  proofOfToken,
  visitorOf,
  windowKeyOf,
} from './credentials.ts'
export { parseRequest } from './request-body.ts'
export { type Server, startServer } from './server.ts'
export { openSourcePort } from './source-port.ts'
export { serveInside } from './inside-server.ts'

/** Tried first each time: a browser keeps its settings per port, and MCP clients are given an address. */
export const usualPort = 27638
