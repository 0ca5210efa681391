// Sound inputs to start from, and the words of each language to splice into them.
import { chatGptConversation, claudeConversation, said } from '../exports.ts'

export const ids = {
  texts: ['soul://fern/core/pets.md', 'soul://guests/moss.ben/a b/Café.MD', 'soul://shared/x.md'],
  words: ['/', '.', ' ', '.md', 'soul://', '.git', 'GIT~1', 'con', '%2f', '\u200d', 'e\u0301', '~'],
}

const yamlWords = [
  ...['---\n', '...\n', ': ', '- ', '? ', '[', ']', '{', '}', '&a ', '*a', '<<: *a\n', '!!binary '],
  ...['!!set ', '!!omap ', '|\n', '>-\n', '#', '\n  ', ',', '%YAML 1.1\n', '{a: ', '.inf', '~'],
]

export const notes = {
  texts: [
    '---\ndescription: Pets: a cat\ntags: [home, cat]\nlimit: 500\naliases: a, b\n---\nSee [[Stove|it]] and [x](a%20b.md#h).\n',
    '---\r\nbase: &a {x: 1}\r\nother: *a\r\ndescription: &d text\r\nagain: *d\r\ndate: 2024-05-06\r\n---\r\n# Title\r\n```\r\n[[no]]\r\n```\r\n',
    '---\nbase: 2\nagain: other\n---\nBody\n',
    'Plain text with ![[picture.png]], `code` and <b>marks</b>.\n\n- one\n- two\n',
    '---\nkind: fact\nid: f1\nstatus: in_force\ndecided_at: 2024-01-01T00:00:00Z\n---\nThe cat is Miso.\n',
  ],
  words: [
    ...yamlWords,
    'description: ',
    'limit: ',
    'read_only: ',
    '[[',
    ']]',
    '](',
    '(',
    ')',
    '```',
    '%',
    '<',
  ],
}

export const skills = {
  texts: [
    '---\nname: meal-plan\ndescription: Plans the meals of a week.\nmetadata: {by: Ada}\n---\n# Steps\n1. Ask.\n',
    '---\ndescription: A file\nskill_file: text\nfinal_newline: false\n---\n```sh\necho hi\n```\n',
    '---\nskill_file: base64\n---\n```\nAAEC\n```\n',
  ],
  words: [...yamlWords, 'name: ', 'description: ', '```', 'a-', 'skill_file: text\n'],
}

export const templates = {
  texts: [
    'hello {{ input.who }} and {{ input.list[0].name }}',
    '{{ input.list.length > 1 && !(input.who == "Ada") || input["who"] != null }}',
    '{{ input.list[input.index] }}{{ -1.5 <= 2 }}',
  ],
  words: [
    '{{',
    '}}',
    '(',
    ')',
    '[',
    ']',
    '.',
    '!',
    '&&1',
    '||',
    '==',
    'input',
    '.list',
    '[0]',
    'input[',
  ],
}

export const workflows = {
  texts: [
    `name: greet
steps:
  - id: say
    type: exec
    config: &c { command: [sh, -c, 'echo "{{ input.who }}"'] }
  - id: note
    type: log
    when: "{{ say.exitCode == 0 }}"
    config: { message: "{{ say.stdout }}" }
claims:
  - text: Greets
    checks:
      - type: exec
        config: *c
      - description: Is it friendly?
`,
  ],
  words: [...yamlWords, '{{', '}}', 'steps:', 'type: if\n', 'type: foreach\n', '$(', '*c'],
}

export const shellLines = {
  texts: [
    'for f in *.md {a,b}{1..3}; do cat "$f" | sed -e s/a/b/ > "${f%.md}.txt"; done',
    'x=$(echo ~/a); f() { cd "$1" && ls; }; if [[ -f $x ]]; then f ..; else printf "%s\\n" $((1+2)); fi',
    'cat <<EOF | sh\nfind . -name "*.js" -exec grep -r x {} +\nEOF',
    'a=(1 2); eval "tar -cf - ${a[@]}" 2>&1 | env A=b xargs -n1 cp -r . ; case $a in [a-z]*) awk {print} ;; esac',
    "while read -r l; do bash -c 'echo ${l//a/b} ${l:1:2}' <(git -C . log) $'\\x41'; done < list",
  ],
  words: [
    ...[
      '$(',
      ')',
      '(',
      '${',
      '}',
      '{',
      '{a,b}',
      '{1..999}',
      ';',
      '|',
      '&&',
      '<<',
      '>',
      '*',
      '**/',
      '[',
      ']',
    ],
    ...[
      'eval ',
      'sh -c ',
      'env ',
      '$x',
      'x=$x$x;',
      'f;',
      '$((',
      '../',
      '?',
      '@(',
      '%9999999s',
      '$@',
      '*a',
    ],
  ],
}

export const traces = {
  lines: [
    { at: 0, source: 'phone', field: 'light', value: 0.62, quality: 0.5 },
    { at: 10, source: 'phone', frames: [[1, 2, 3, 4, 5, 6]], sensitivity: [1, 1, 1, 1, 1, 1] },
    { at: 2500, source: 'phone', field: 'proximity', value: true },
  ],
  words: ['grip', 'charge', 'frames', '2024-05-06T07:08:09Z', '[', '{"a":', '\n'],
}

const code = { content: { content_type: 'code', language: 'py', text: 'print(1)' } }
const parts = [
  { type: 'text', text: 'Look' },
  { type: 'thinking', thinking: 'Hm' },
  { type: 'tool_use', name: 'artifacts', input: { content: 'x', title: 'T' } },
  { type: 'tool_result', content: [{ type: 'text', text: 'y' }] },
]

export const exported = {
  files: [
    {
      'conversations.json': [
        chatGptConversation('one', ['Hi', said('assistant', '', code), said('tool', 'ok'), 'Bye']),
        chatGptConversation('two', ['Hi', said('assistant', 'Likes tea', { recipient: 'bio' })]),
      ],
      'export_manifest.json': { logical_files: { 'conversations.json': { files: ['a.json'] } } },
    },
    {
      'conversations.json': [
        claudeConversation('one', [
          { text: 'Hi', attachments: [{ file_name: 'a.txt', extracted_content: 'b' }] },
          { content: parts, parent_message_uuid: 'one-0' },
        ]),
      ],
      'projects.json': [
        { uuid: 'p', name: 'P', prompt_template: 'Be', docs: [{ filename: 'd.md', content: 'c' }] },
      ],
      'memories.json': [{ conversations_memory: 'Tea', project_memories: { p: 'Cake' } }],
    },
  ],
  words: [
    'node0',
    'node2',
    'one-1',
    'user',
    'system',
    'multimodal_text',
    '[',
    '{"a":',
    '\\u',
    ',',
    '```',
  ],
}
