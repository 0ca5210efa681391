// One use of everything that an agent can do. Whatever carries words carries this one.

export const word = 'marzipan'

const id = 'soul://fern/old.md'
const subject = { kind: 'workflow', name: 'greet' }
const check = { description: word }
const edit = { old_string: 'old', new_string: word }

/** By the tool's name, and its `action` where it has several. */
export const toolCalls = ({ earlier, revision, moved, schedule }, site) => {
  const old = { note: id, expected_revision: revision }
  const run = { run_id: 'r' }
  return {
    'soul_vault read': { note: id },
    'soul_vault list': {},
    'soul_vault search': { query: 'tea' },
    'soul_vault history': { note: id },
    'soul_vault status': {},
    'soul_vault audit': {},
    'soul_vault sync': {},
    'soul_vault write': { note: 'new.md', text: 'Tea.', description: word },
    'soul_vault append': { note: id, text: word },
    'soul_vault compact': { ...old, text: word },
    'soul_vault restore': { ...old, revision: earlier },
    'soul_vault move': { note: 'moved.md', expected_revision: moved, to: 'new.md' },
    'soul_vault delete': old,
    'soul_vault forget': old,
    'soul_vault propose': { text: 'Tea is at four.' },
    Read: { file_path: 'a.txt' },
    Glob: { pattern: '*' },
    Grep: { pattern: 'old' },
    Write: { file_path: 'b.txt', content: word },
    Edit: { file_path: 'a.txt', ...edit },
    MultiEdit: { file_path: 'a.txt', edits: [edit] },
    NotebookEdit: { notebook_path: 'a.ipynb', edit_mode: 'insert', new_source: word },
    Bash: { command: `echo ${word} > b.txt` },
    BashOutput: { task_id: 't' },
    KillShell: { task_id: 't' },
    Skill: { name: 'tea', command: `echo ${word}` },
    WebFetch: { url: `${site}/${word}` },
    mcp__weather__forecast: { town: word },
    compact: { strategy: 'cull' },
    'schedule remind': { text: word, when: 'in 2 hours' },
    'schedule prompt': { text: word, every_minutes: 60 },
    'schedule list': {},
    'schedule cancel': { id: schedule },
    'todo list': {},
    'todo add': { text: word },
    'todo done': { text: 'sweep' },
    'body read': {},
    'body chronology': {},
    'body felt': {},
    'body note': { text: word },
    'body notify': { text: word },
    'body keep_awake': {},
    'body screen_off': {},
    'body suspend': {},
    'body eject': { drive: 'Photos' },
    atmosphere: { palette: 'dawn' },
    dispatch: { pool: 'errands', task: word },
    'workflows guide': {},
    'workflows list': {},
    'workflows read': { name: 'greet' },
    'workflows publish': { source: `name: ${word}` },
    'workflows publish_step': { name: 'greet', source: word },
    'workflows run': { name: 'greet', input: { who: word } },
    'workflows run_step': { name: 'log', input: { message: word } },
    'workflows status': run,
    'workflows log': run,
    'workflows cancel': run,
    'claims list': {},
    'claims timeline': { ...subject, id: 'c' },
    'claims verify': run,
    'claims add': { ...subject, text: word, checks: [check] },
    'claims edit': { id: 'c', text: word },
    'claims retire': { id: 'c' },
    'claims attach': { ...subject, id: 'c' },
    'claims detach': { ...subject, id: 'c' },
    'claims add_check': { id: 'c', checks: [check] },
    'claims edit_check': { id: 'c', checks: [check] },
    'claims retire_check': { id: 'c' },
    'claims add_evidence': { ...subject, id: 'c', supports: true, text: word },
  }
}

/** With the agent's own token. */
export const methodCalls = ({ earlier, revision, moved, change }) => {
  const old = { id, expectedRevision: revision }
  const vault = { vault: 'fern' }
  return {
    'notes.read': { id },
    'notes.list': vault,
    'notes.search': { query: 'tea' },
    'notes.history': { id },
    'notes.write': { ...old, text: word },
    'notes.append': { id, text: word },
    'notes.compact': { ...old, text: word },
    'notes.restore': { ...old, revision: earlier },
    'notes.move': { id: 'soul://fern/moved.md', expectedRevision: moved, to: 'soul://fern/new.md' },
    'notes.delete': old,
    'changes.write': { id: change, stage: 'brief', text: word },
    'recall.search': { query: 'tea' },
    'vaults.list': {},
    'vaults.status': vault,
    'vaults.audit': vault,
    'vaults.sync': vault,
    'workflows.publish': { yaml: `name: ${word}` },
    'workflows.run': { name: 'greet', input: { who: word } },
    'steps.publish': { name: 'greet', source: word },
    'steps.run': { type: 'log', config: { message: word } },
    'runs.cancel': { runId: 'r' },
    'claims.add': { ...subject, text: word, checks: [check] },
    'claims.edit': { id: 'c', text: word },
    'claims.retire': { id: 'c' },
    'claims.attach': { ...subject, id: 'c' },
    'claims.detach': { ...subject, id: 'c' },
    'checks.add': { claimId: 'c', check },
    'checks.edit': { id: 'c', check },
    'checks.retire': { id: 'c' },
    'evidence.add': { ...subject, claimId: 'c', supports: true, content: word },
  }
}

/** The other methods that are open to an agent. */
export const unjudged = [
  // The ways in for tools and hooks.
  ...['tools.call', 'hooks.check'],
  // These start checks, whose steps meet the gate one by one.
  ...['evidence.gather', 'projects.verify'],
  // From an agent these are proposals, which a person judges.
  ...['facts.add', 'facts.retire', 'decisions.add', 'rejections.add', 'invariants.add'],
  'governed.revise',
  // These change nothing.
  ...['tools.list', 'fences.checkCommand', 'wall.status', 'identity.read', 'index.settle'],
  ...['gate.preview', 'packs.list', 'packs.markdown', 'changes.list', 'changes.read'],
  ...['workflows.preview', 'workflows.list', 'workflows.read', 'workflows.examples'],
  ...['steps.list', 'steps.read', 'cassettes.list', 'projects.list'],
  ...['runs.list', 'runs.read', 'runs.log', 'runs.artifacts', 'runs.artifact'],
  ...['claims.status', 'claims.overview', 'claims.list', 'claims.timeline'],
]

const file = { file_path: 'a.txt' }
const line = { command: `echo ${word}` }
const unknown = { query: word }

/** Each client's own tools, and one that Croft does not know. */
export const clientCalls = {
  'claude-code': {
    Bash: line,
    Read: file,
    LS: { path: '.' },
    Glob: { pattern: '*' },
    Grep: {},
    Write: { ...file, content: word },
    Edit: { ...file, ...edit },
    MultiEdit: { ...file, edits: [edit] },
    NotebookEdit: { notebook_path: 'a.ipynb', new_source: word },
    unknown,
  },
  codex: {
    Bash: { command: ['echo', word] },
    apply_patch: { command: `*** Begin Patch\n*** Add File: b.txt\n+${word}\n*** End Patch` },
    view_image: { path: 'a.png' },
    read_file: file,
    list_dir: { dir_path: '.' },
    grep_files: {},
    unknown,
  },
  gemini: {
    run_shell_command: line,
    read_file: file,
    list_directory: { dir_path: '.' },
    glob: { pattern: '*' },
    read_many_files: { include: ['*'] },
    grep_search: {},
    search_file_content: {},
    write_file: { ...file, content: word },
    replace: { ...file, ...edit },
    unknown,
  },
}

export const leafSteps = {
  exec: { command: ['echo', word] },
  http: { url: 'http://127.0.0.1:9/', body: word },
  llm: { prompt: word },
  agent: { prompt: word },
  log: { message: word },
  wait: { ms: 1 },
  custom: { who: word },
}
