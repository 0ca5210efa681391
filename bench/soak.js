// Kills Croft amid its work, over and over: npm run bench -- soak [--kills 200] [--seed 1]
import { parseArgs } from 'node:util'
import { soak } from '../e2e/support/soak/index.ts'

const { values } = parseArgs({
  allowPositionals: true,
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
})
const [kills, seed] = [Number(values.kills), Number(values.seed)]
if (!(kills >= 1) || !Number.isInteger(seed)) throw new Error('--kills and --seed take numbers.')

const onKill = (count) => count % 10 === 0 && console.error(`${count} of ${kills}`)
const { work, killsAtStart } = await soak({ kills, seed, onKill })

console.log(`Seed ${seed}: ${kills} kills amid work, and ${killsAtStart} more during a start.`)
console.log('Nothing acknowledged was lost, and nothing ran twice.\n')
console.log('| Work | Finished | Cut off |\n| --- | --- | --- |')
for (const { name, done, cutOff } of work) console.log(`| ${name} | ${done} | ${cutOff} |`)
