// Small turns of text that belong to no feature, for the runtime and the window alike.

/** "Ada, Ben, and Cy". */
export function allOf(items: Iterable<string>): string {
  return new Intl.ListFormat('en').format(items)
}

/** "Ada, Ben, or Cy". */
export function oneOf(items: Iterable<string>): string {
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(items)
}

/** "42%", from a share of one. */
export function asPercent(share: number): string {
  return `${Math.round(share * 100)}%`
}

export function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1)
}

/** A Markdown code fence that is longer than any in the text, so the text cannot end it. */
export function codeFenceFor(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  return '`'.repeat(longest + 1)
}
