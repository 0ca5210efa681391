import type { Agent, AgentOptions } from 'node:http'

/** Importing node:http reads all its exports, and one of them loads the whole of `fetch`. */
const http = process.getBuiltinModule('node:http')

export const { request } = http

export function createAgent(options: AgentOptions): Agent {
  return new http.Agent(options)
}
