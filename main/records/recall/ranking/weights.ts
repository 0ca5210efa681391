/** What each kind of evidence adds to a passage's score. docs/benchmarks.md says how they were set. */
export const weights = {
  /** BM25 of the whole note or conversation, as a share of the best. */
  source: 0.4,
  /** BM25 of the passage, as a share of the best. */
  passage: 0.6,
  /** For lying in the period that the query names. */
  date: 0.5,
  /** For each standard deviation that it is nearer in meaning than the usual passage. */
  meaning: 0.2,
  /** For each unit of the reranker's logit. */
  reranker: 0.12,
  rerankedPassages: 8,
  /** A word in the title counts as this many in the text. */
  title: 2,
}
