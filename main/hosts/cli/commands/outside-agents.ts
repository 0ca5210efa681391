import type { Definition } from '../define.ts'
import { clients, launch } from './clients.ts'
import { hook } from './hook.ts'
import { identity, mcp } from './mcp.ts'
import { tokens } from './tokens.ts'

export const outsideAgentCommands: Definition[] = [launch, clients, mcp, identity, tokens, hook]
