export const webLimits = {
  addressCharacters: 2000,
  /** For the whole fetch: every redirect, and turning the page into text. */
  seconds: 30,
  redirects: 5,
  pageBytes: 5 * 1024 * 1024,
  /** What one call gives of a page. */
  characters: 20_000,
  /** What it gives of a page that came with an error status. */
  errorCharacters: 1000,
  /** Elements inside each other. */
  depth: 200,
}
