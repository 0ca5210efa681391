const named =
  (more = {}) =>
  (it) => [{ vault: it.vault, name: it.skill, ...more }]

export const methods = {
  'skills.list': ['person', (it) => [{}, { agent: it.agent }]],
  'skills.read': ['person', named()],
  'skills.write': ['person', named({ file: 'a.txt', text: 'Mine.', expectedRevision: null })],
  'skills.add': [
    'adult',
    (it, at) => [{ vault: at.own.vault, path: `${at.vaults}/${it.vault}/skills/${it.skill}` }],
  ],
  'skills.remove': ['person', named()],
}
