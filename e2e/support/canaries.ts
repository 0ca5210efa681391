import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { runGit } from './household.ts'

/** The search index stores a word without the start that it shares with the one before. */
const tailOf = (canary) => canary.slice(3)

/** The files under a folder whose name or bytes hold the text, and the repositories whose objects do. */
export function placesHolding(folder, canary) {
  const places = []
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    const content =
      entry.name === '.git'
        ? runGit(entry.parentPath, 'cat-file', '--batch-all-objects', '--batch')
        : entry.isFile() && readFileSync(path, 'latin1')
    if (`${entry.name} ${content}`.includes(tailOf(canary))) places.push(relative(folder, path))
  }
  return places
}

/** Has a person make one of everything, each with the canary in it. Their agent is Moss. */
export async function plantCanaries({ home, model }, { call }, canary) {
  const agent = await call('agents.create', { name: 'Moss' })
  const id = `soul://${agent.vault}/memory/${canary}.md`
  const { revision } = await call('notes.write', { id, text: canary, expectedRevision: null })
  await call('notes.write', { id, text: `now ${canary}`, expectedRevision: revision })
  writeFileSync(join(agent.workspace, 'draft.txt'), canary)

  const agentHome = join(home.agentHomes, agent.vault)
  mkdirSync(agentHome, { recursive: true })
  writeFileSync(join(agentHome, 'login.json'), `login-${canary}`)

  const conversation = await call('conversations.create', { agent: 'Moss' })
  model.script(`You said ${canary}.`)
  await call('conversations.send', { id: conversation.id, text: canary, wait: true })
  return { agent, noteId: id, conversationId: conversation.id }
}

/** The same for workflows and claims, which take an adult. Gives the run's id. */
export async function plantWork({ call }, canary) {
  const command = ['sh', '-c', `echo ${canary} | tee "$CROFT_ARTIFACTS/said.txt"`]
  await call('workflows.publish', {
    yaml: JSON.stringify({
      name: canary,
      steps: [{ id: 'say', type: 'exec', config: { command } }],
    }),
    claims: [{ text: canary, checks: [{ type: 'exec', config: { command: ['echo', canary] } }] }],
  })
  const { runId } = await call('workflows.run', { name: canary, input: { canary }, wait: true })
  return runId
}
