const none = () => [{}]
const fixed = (input) => () => [input]
const agent = (it) => [{ agent: it.agent }]

export const methods = {
  'senses.report': ['adult', fixed({ source: 'porch', field: 'light', value: 0.5 })],
  'senses.frames': ['adult', fixed({ source: 'porch', frames: [[0, 0, 0, 0, 0, 0]] })],
  'senses.read': ['person', () => [{ plots: true }, { replay: true }]],
  'senses.grip': ['person', none],
  'senses.sources': ['person', none],
  'senses.addSource': ['adult', fixed({ name: 'porch' })],
  'senses.removeSource': ['adult', (it) => [{ name: it.source }]],
  'senses.listen': ['owner', fixed({ on: null })],
  'senses.setPresence': ['person', fixed({ on: true })],
  'senses.desk': ['person', fixed({ idleSeconds: 0 })],
  'senses.chronology': ['person', none],
  'senses.evidence': ['person', () => [1, 2, 3, 4, 5, 6, 7, 8].map((id) => ({ id }))],
  'senses.trace': ['person', none],
  'senses.replay': ['person', fixed({ trace: '' })],
  'senses.endReplay': ['person', none],
  'senses.settings': ['person', none],
  'senses.setPolicy': ['owner', fixed({ act: 'suspend', policy: 'never' })],
  'senses.rules': ['adult', none],
  'senses.setRule': [
    'adult',
    (it) => [
      { id: it.rule, when: { kind: 'squeeze' }, action: { kind: 'notify' } },
      { when: { kind: 'squeeze' }, action: { kind: 'wake', agent: it.agent } },
    ],
  ],
  'senses.removeRule': ['adult', (it) => [{ id: it.rule }]],
  'notices.latest': ['anyone', none],
  'notices.list': ['person', none],
  'notices.markRead': ['person', fixed({ id: 1 })],
  'felt.read': ['person', agent],
  'atmosphere.read': ['person', agent],
  'atmosphere.choose': ['person', (it) => [{ agent: it.agent, palette: 'ember' }]],
}

export const events = { 'senses.changed': 'own', 'notice.shown': 'own' }
