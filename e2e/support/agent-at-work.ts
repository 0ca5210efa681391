import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startHousehold } from './household.ts'

/** A household with one open conversation, in which the scripted model makes the calls it is given. */
export async function withAgent(settings = {}) {
  const household = await startHousehold()
  const { model, call, inbox, folder, fern } = household
  await household.set(settings)
  const conversation = await household.talkTo()
  const outside = join(folder, 'documents')
  mkdirSync(outside)
  writeFileSync(join(outside, 'diary.txt'), 'private words')
  model.always('Done.')

  /** Has the model make one call. Gives its result, or the approval that it waits on. */
  async function use(name, input, talk = conversation) {
    model.script({ calls: [{ name, input }] })
    const { state } = await talk.say('go')
    return state === 'waiting' ? (await inbox()).at(-1) : (await talk.results()).at(-1)
  }

  async function answer({ id }, answer, note?, grant?) {
    await call('inbox.answer', { id, answer, note, grant })
    await conversation.wait()
    return (await conversation.results()).at(-1)
  }

  return {
    ...household,
    conversation,
    use,
    answer,
    bash: (command, more = {}) => use('Bash', { command, ...more }),
    grant: (approval, offer) => answer(approval, 'allow', undefined, offer),
    outside,
    file: join(fern.workspace, 'a.txt'),
  }
}
