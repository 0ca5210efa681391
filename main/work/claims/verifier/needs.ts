import type { Book } from '../book/book.ts'
import type { ClaimNeeds } from '../needs.ts'

export interface VerifierNeeds extends ClaimNeeds {
  book: Book
}
