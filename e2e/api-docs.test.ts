import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { format, resolveConfig } from 'prettier'
import { expect, test } from 'vitest'
import { croftEvent, httpStatusOf, limits, methods } from '../main/contract/index.ts'
import { asAgent } from '../main/hosts/cli/define.ts'
import { everyCommand, usageOf } from './support/commands.ts'
import { projectRoot } from './support/croft-process.ts'

const code = (text) => `\`${text}\``

/** A union has every field of its members, and those that some lack are marked as optional. */
function fieldsOf(schema, leftOut = []) {
  const shapes = (schema.options ?? [schema]).map(({ shape }) => shape)
  const isOptional = (name) =>
    shapes.some((shape) => shape[name]?.safeParse(undefined).success ?? true)

  return [...new Set(shapes.flatMap(Object.keys))]
    .filter((name) => !leftOut.includes(name))
    .map((name) => code(isOptional(name) ? `${name}?` : name))
    .join(', ')
}

/** Nearly every command has these two. */
const isItsOwn = ({ flags, description }) =>
  flags !== '--json' && description !== asAgent().description
const cell = (text) => text.replaceAll('|', '\\|')

const tables = {
  commands: [
    ['Command', 'Options', 'What it does'],
    ...everyCommand()
      .filter(({ isListed }) => isListed)
      .map(({ name, command }) =>
        [
          code([name, ...command.registeredArguments.map(usageOf)].join(' ')),
          command.options
            .filter(isItsOwn)
            .map(({ flags }) => code(flags))
            .join(', '),
          command.description(),
        ].map(cell),
      ),
  ],
  methods: [
    ['Method', 'Who', 'Input', 'Value', 'What it does'],
    ...Object.entries(methods).map(([name, { access, input, output, summary }]) => [
      code(name),
      access,
      fieldsOf(input),
      fieldsOf(output),
      summary,
    ]),
  ],
  events: [
    ['Type', 'Fields'],
    ...croftEvent.options.map((event) => [
      code(event.shape.type.value),
      fieldsOf(event, ['type', 'id']),
    ]),
  ],
  errors: [
    ['Status', 'Codes'],
    ...Object.entries(Object.groupBy(Object.keys(httpStatusOf), (name) => httpStatusOf[name])).map(
      ([status, names]) => [status, names.map(code).join(', ')],
    ),
  ],
  limits: [
    ['Limit', 'Value'],
    ...Object.entries(limits).map(([name, value]) => [code(name), value.toLocaleString('en')]),
  ],
}

function markdownOf([heading, ...rows]) {
  return [heading, heading.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n')
}

test.for(['api', 'commands'])(
  'docs/%s.md says what the code says (to update it: npx vitest run api-docs -u)',
  async (name) => {
    const filepath = join(projectRoot, `docs/${name}.md`)
    const page = readFileSync(filepath, 'utf8').replace(
      /(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs,
      (_all, start, name, end) => `${start}\n\n${markdownOf(tables[name])}\n\n${end}`,
    )

    const current = await format(page, { ...(await resolveConfig(filepath)), filepath })
    await expect(current).toMatchFileSnapshot(filepath)
  },
)
