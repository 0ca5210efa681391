import type { Caller } from '../../base/caller.ts'
import { CroftError } from '../../contract/index.ts'
import type { Runtime } from '../runtime/index.ts'

/** `body` is the request's JSON, read within the limits; undefined unless the method is POST. */
export function answerMcp(
  _runtime: Runtime,
  _caller: Caller,
  _request: Request,
  _body: unknown,
): Promise<Response> {
  return Promise.reject(new CroftError('not_found', 'There is no MCP server yet.'))
}
