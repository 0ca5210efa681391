import type { Output, Subject } from '../../../contract/index.ts'
import { unbuiltPart } from '../../unbuilt.ts'
import type { Author } from '../../workflows/index.ts'
import type { ClaimNeeds } from '../needs.ts'
import type { Book, Observation } from './book.ts'

export interface BookNeeds extends ClaimNeeds {
  costOf: (personId: string, subject: Subject) => Output<'claims.list'>['cost']
  /** What a finished run showed of a subject. Throws where it showed nothing. */
  observed: (author: Author, runId: string, subject: Subject, path?: string) => Observation
}

export function createBook(needs: BookNeeds): Book {
  return unbuiltPart(needs)
}
