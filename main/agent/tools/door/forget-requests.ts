/** Whether a person's words ask for something to be forgotten, as "don't forget" does not. */
export function asksToForget(said: string): boolean {
  const request = /(?:^|[.!?,;:]|\b(?:please|you|to|just|and|now|also))\s*forget\b/im
  const reminder = /\b(?:not|never)\s+(?:\w+\s+){0,3}forget\b/i
  return (
    (request.test(said) && !reminder.test(said.replace(/n['’]t/g, ' not'))) ||
    /\bstop remembering\b/i.test(said)
  )
}
