/** Every item of a method that answers in pages. */
export async function allPages<Item>(
  page: (cursor: string | undefined) => Promise<[Item[], string | undefined]>,
): Promise<Item[]> {
  const pages: Item[][] = []
  let cursor: string | undefined
  do {
    const [items, next] = await page(cursor)
    pages.push(items)
    cursor = next
  } while (cursor !== undefined)
  return pages.flat()
}
