import { openLeanReader } from '../../base/store/index.ts'
import { serveJobs } from '../../base/workers.ts'
import { listConversations, type Listing } from './listing.ts'

const jobs = {
  list({ database, ...listing }: Listing & { database: string }) {
    const reader = openLeanReader(database)
    try {
      return listConversations(reader, listing)
    } finally {
      reader.close()
    }
  },
}

export type ListingJobs = typeof jobs

serveJobs(jobs)
