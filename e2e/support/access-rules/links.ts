export const methods = {
  'links.of': ['person', (it) => [{ id: it.note }]],
  'links.resolve': ['person', (it) => [{ from: it.note, targets: ['secret'] }]],
}

export const events = {}
