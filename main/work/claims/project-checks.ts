import type { Caller } from '../../base/caller.ts'
import type { Output, Parsed } from '../../contract/index.ts'
import { unbuiltPart } from '../unbuilt.ts'
import type { VerifierNeeds } from './verifier/index.ts'
import type { Verifier } from './verifier/verifier.ts'

export interface ProjectChecks {
  verify(input: Parsed<'projects.verify'>, caller: Caller): Promise<Output<'projects.verify'>>
}

export function createProjectChecks(needs: VerifierNeeds & { verifier: Verifier }): ProjectChecks {
  return unbuiltPart(needs)
}
