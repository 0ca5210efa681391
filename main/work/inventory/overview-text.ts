import { excerpt, plural } from '../../base/text.ts'
import { omissionReasons, type ProjectInventory } from '../../contract/index.ts'

const most = { items: 12, itemCharacters: 80 }

function lineOf(title: string, items: string[]): string[] {
  if (items.length === 0) return []
  const shown = items.slice(0, most.items).map((item) => excerpt(item, most.itemCharacters))
  return [`${title}: ${shown.join('; ')}${items.length > shown.length ? '; and more' : ''}`]
}

/** At most eight lines, each of bounded length. The names in them are the project's, and so data. */
export function overviewText(inventory: ProjectInventory): string {
  const { files, languages, folders, packages, scripts, ci, guidance, leftOut } = inventory
  const languageLines = languages.map(
    ({ name, modules, lines, testFiles }) =>
      `${name}, ${plural(modules, 'module')}, ${plural(lines, 'line')}, ${plural(testFiles, 'test file')}`,
  )

  return [
    `${plural(files, 'file')} that git does not ignore`,
    ...lineOf('Languages', languageLines),
    ...lineOf(
      'Folders',
      folders.map(({ path, modules }) => `${path} (${plural(modules, 'module')})`),
    ),
    ...lineOf(
      'Most imported packages',
      packages.map(({ name }) => name),
    ),
    ...lineOf(
      'Scripts',
      scripts.map(({ name, command, path }) => (command ? `${name} = ${command}` : path)),
    ),
    ...lineOf('CI', ci),
    ...lineOf('Guidance', guidance),
    ...lineOf(
      'Left out',
      leftOut.map((each) => `${omissionReasons[each.reason]} (${each.files})`),
    ),
  ].join('\n')
}
