import { unbuiltPart } from '../../unbuilt.ts'
import type { Book } from '../book/book.ts'
import type { ClaimNeeds } from '../needs.ts'
import type { Verifier } from './verifier.ts'

export interface VerifierNeeds extends ClaimNeeds {
  book: Book
}

export function createVerifier(needs: VerifierNeeds): Verifier {
  return unbuiltPart(needs)
}
