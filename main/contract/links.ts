import { z } from 'zod'
import type { Method } from './method.ts'

export { type LinkAddress, linksIn, readAddress } from './written-links.ts'

/** Past this many in one note, links make no backlinks. */
export const mostLinksInNote = 5000

const resolvedLink = z.object({
  /** As written, without its heading or label. A relative Markdown link begins with a dot. */
  target: z.string(),
  /** Null where it leads to no note that you can see. */
  id: z.string().nullable(),
  /** For such a link, the note that would answer it, if you could write that. */
  createAs: z.string().optional(),
})
export type ResolvedLink = z.infer<typeof resolvedLink>

const backlink = z.object({
  /** The note that links here. */
  id: z.string(),
  /** From 1, counting the frontmatter. */
  line: z.int(),
  /** That line, or the part of it around the link. */
  context: z.string(),
})
export type Backlink = z.infer<typeof backlink>

export const linkMethods = {
  'links.of': {
    summary: 'Where a note links to, and the lines of the notes you can see that link to it.',
    access: 'person',
    input: z.object({ id: z.string(), limit: z.int().min(1).max(1000).default(100) }),
    output: z.object({
      links: z.array(resolvedLink),
      backlinks: z.array(backlink),
      /** Whether there are more backlinks than `limit`. */
      hasMore: z.boolean(),
    }),
  },
  'links.resolve': {
    summary: 'Where some link targets lead, if they stand in that note. It need not exist yet.',
    access: 'person',
    input: z.object({
      from: z.string(),
      targets: z.array(z.string().max(2000)).max(mostLinksInNote),
    }),
    output: z.object({ links: z.array(resolvedLink) }),
  },
} as const satisfies Record<string, Method>
