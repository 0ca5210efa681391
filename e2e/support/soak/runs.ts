// The soak's workflow runs.
import assert from 'node:assert/strict'
import type { Activity, Stage } from './index.ts'

const steps = ['first', 'second', 'third']

export async function runs({ call, random }: Stage): Promise<Activity> {
  const exec = (...command) => ({ type: 'exec', config: { command } })
  const leaveMark = (id) => exec('sh', '-c', `echo ${id} >> "$0/trail"`, '{{ run.artifacts }}')
  const workflow = {
    name: 'soak',
    steps: steps.map((id) => ({ id, ...leaveMark(id) })),
    claims: [
      { text: 'It ends well', checks: [exec('test', '{{ subject.output.exitCode }}', '=', '0')] },
    ],
  }
  await call('workflows.publish', { yaml: JSON.stringify(workflow) })
  const [acknowledged, checked] = [new Set<string>(), new Set<string>()]

  async function trailOf(runId: string): Promise<string[]> {
    if ((await call('runs.artifacts', { runId })).artifacts.length === 0) return []
    const { data } = await call('runs.artifact', { runId, path: 'trail' })
    return Buffer.from(data, 'base64').toString().match(/\w+/g) ?? []
  }

  async function settle(runId: string): Promise<void> {
    let run = await call('runs.read', { runId, wait: true })
    const before = await trailOf(runId)
    assert.deepEqual(before, steps.slice(0, before.length), `the steps of ${runId}`)

    let expected = steps
    if (run.state === 'interrupted') {
      const answer = random.pick(['allow', 'deny'])
      const { events } = await call('runs.log', { runId })
      const ended = events.filter(({ type }) => type === 'step.end').length
      assert.ok(before.length >= ended, `a step of ${runId} is lost`)
      // Only the step that was cut off runs again, and only on a person's word.
      expected = answer === 'allow' ? [...before, ...steps.slice(ended)] : before

      await call('inbox.answer', { id: run.inboxId, answer })
      run = await call('runs.read', { runId, wait: true })
      assert.equal(run.state, answer === 'allow' ? 'done' : 'cancelled')
    } else assert.equal(run.state, 'done', JSON.stringify(run.error))
    assert.deepEqual(await trailOf(runId), expected, `the steps of ${runId}`)
  }

  return {
    async step() {
      const { runId } = await call('workflows.run', { name: 'soak', input: {} })
      acknowledged.add(runId)
      assert.equal((await call('runs.read', { runId, wait: true })).state, 'done')
    },

    async check() {
      const listed = (await call('runs.list', { name: 'soak', limit: 200 })).runs
      for (const runId of new Set([...acknowledged, ...listed.map((run) => run.runId)])) {
        if (!checked.has(runId)) await settle(runId)
        checked.add(runId)
      }
      acknowledged.clear()
    },
  }
}
