import { openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InferenceSession, Tensor } from 'onnxruntime-node'
import { describe, expect, onTestFinished, test } from 'vitest'
import { systemClock } from '../../main/base/clock.ts'
import { openFoundation } from '../../main/base/foundation.ts'
import { homeAt } from '../../main/base/home/index.ts'
import { createEncoders } from '../../main/models/encoders/index.ts'
import { bertGraph } from '../../main/models/encoders/inference/bert.ts'
import { readWeights } from '../../main/models/encoders/inference/safetensors.ts'
import { createTokeniser } from '../../main/models/encoders/inference/tokens.ts'
import { scratchFolder } from '../support/household.ts'
import { downloadModel } from './downloads.ts'

/** Each question and the note that answers it, with as few words in common as can be. */
const pairs = [
  ['where did I leave the car?', 'The Volvo is on level 3 of the garage.'],
  ['allergy', 'Mila swells up if she eats peanuts.'],
  ['what does my mother like to drink', 'Mum always asks for Earl Grey with lemon.'],
  ['pet', 'Biscuit is our beagle, and he turns six in May.'],
  ['how do I get online at home', 'The wifi password is on the back of the router.'],
  ['job', 'I teach chemistry at a secondary school.'],
  ['when is the rubbish collected?', 'Bins go out on Tuesday evening.'],
  ['holiday plans', 'We fly to Lisbon on 4 August and stay for two weeks.'],
  ['money owed', 'Tom lent me 200 pounds in March.'],
  ['who mends the boiler', 'Our heating engineer is Priya, from Northside Gas.'],
  ['insomnia', 'I lay awake until four again last night.'],
  ['musical instrument', 'Leo has cello lessons after school.'],
  ['is she vegetarian', 'Anna gave up meat three years ago.'],
  ['exercise', 'Ran 8 km along the canal before breakfast.'],
  ['the program crashes', 'A null pointer in the parser takes the whole service down.'],
  ['medication', 'Dad takes 5 mg of ramipril each morning.'],
]
const [questions, notes] = [0, 1].map((side) => pairs.map((pair) => pair[side]))
const cosine = (one, other) => one.reduce((sum, part, index) => sum + part * other[index], 0)
const bestOf = (scores) => scores.indexOf(Math.max(...scores))
const rightIn = (rows) => rows.filter((scores, index) => bestOf(scores) === index).length

/** With the chance of a contradiction that PyTorch gives from the makers' weights. */
const inferred = [
  ['The boiler was serviced in March.', 'Nobody has ever serviced the boiler.', 1.0],
  ['Robin is allergic to peanuts.', 'Robin loves strawberries.', 0.01],
  ['Robin is allergic to peanuts.', "I left the peanuts out of Robin's lunch.", 0.0],
  ['Maya is vegetarian.', "Maya's favourite dinner is roast chicken.", 0.99],
  ['Maya is vegetarian.', 'Tom ordered the steak.', 0.19],
  ['The dentist appointment is on Tuesday.', 'The piano lesson is on Thursday.', 0.38],
  ['Grandma lives in Leeds.', "Grandma's home is in Bristol.", 1.0],
  ['Grandma lives in Leeds.', 'Grandma is visiting Bristol next week.', 0.27],
  ['Grandma lives in Leeds.', 'Uncle Joe lives in Bristol.', 0.61],
  ['Leo walks to school.', 'Leo plays football after school.', 0.05],
  ['The shop is closed on Sundays.', 'The shop is open seven days a week.', 0.99],
]

const fromHub = async (repository, file) => join(await downloadModel(repository, [file]), file)

async function installed(model?) {
  const foundation = openFoundation(homeAt(scratchFolder()), systemClock)
  const encoders = createEncoders(foundation)
  onTestFinished(() => encoders.close().then(() => foundation.store.close()))
  const { problems } = await encoders.install({ role: 'embedding', model, wait: true })
  expect(problems).toEqual([])
  return encoders
}

async function expectToPair(embedder, asked, atLeast) {
  const passages = await embedder.embed(notes, 'passage')
  const rows = (await embedder.embed(asked, 'query')).map((query) =>
    passages.map((passage) => cosine(query, passage)),
  )
  const lowest = Math.min(...rows.map((row, index) => row[index]))

  expect(rightIn(rows)).toBeGreaterThanOrEqual(atLeast)
  expect(lowest).toBeGreaterThan(embedder.unrelated)
}

describe('from Hugging Face', { timeout: 20 * 60_000 }, () => {
  test('the proposed models match questions to notes and tell contradictions, and a query goes first', async () => {
    const encoders = await installed()
    const embedder = encoders.localEmbedder()
    // With its weights at full precision, it gets ten of these right.
    await expectToPair(embedder, questions, 9)

    const rows = await Promise.all(questions.map((each) => encoders.reranker().score(each, notes)))
    expect(rightIn(rows)).toBeGreaterThanOrEqual(10)

    const odd = ['', '\ud83d', '🍵'.repeat(5000), '茶'.repeat(5000), 'a'.repeat(1e6), notes[0]]
    const stop = new AbortController()
    const backlog = embedder.embed(Array(10_000).fill(notes[1]), 'passage', stop.signal)
    const [query] = await embedder.embed([questions[0]], 'query')
    stop.abort(new Error('Still waiting'))
    await expect(backlog).rejects.toThrow('Still waiting')

    const vectors = await embedder.embed(odd, 'passage')
    for (const vector of [query, ...vectors]) expect(Math.hypot(...vector)).toBeCloseTo(1)
    expect(vectors.at(-1)).toEqual((await embedder.embed([notes[0]], 'passage'))[0])

    await expectToPair(encoders.likeness(), questions, 11)
    const statements = inferred.map(([premise, hypothesis]) => [premise, hypothesis])
    const inferences = await encoders.entailer().infer(statements, true)
    for (const [index, { contradiction }] of inferences.entries())
      expect(Math.abs(contradiction - inferred[index][2])).toBeLessThan(0.15)
    const oddPairs = odd.map((text) => [text, text])
    for (const shares of await encoders.entailer().infer(oddPairs, true))
      expect(shares.entailment + shares.neutral + shares.contradiction).toBeCloseTo(1)
  })

  test('the multilingual model matches them across languages', async () => {
    const encoders = await installed('multilingual-minilm')
    const embedder = encoders.localEmbedder()
    expect(encoders.likeness().id).toBe(embedder.id)

    await expectToPair(embedder, questions, 11)
    const abroad = [
      'Wo steht das Auto?',
      'alergia a los cacahuetes',
      '妈妈喜欢喝什么茶',
      'наша собака',
    ]
    await expectToPair(embedder, abroad, 4)
  })

  test("a graph that Croft builds agrees with the same model's published one", async () => {
    const ofMakers = (file) => fromHub('sentence-transformers/all-MiniLM-L6-v2', file)
    const jsonOf = async (file) => JSON.parse(readFileSync(await ofMakers(file), 'utf8'))
    const weights = readWeights(openSync(await ofMakers('model.safetensors'), 'r'))
    const ours = await InferenceSession.create(
      bertGraph(await jsonOf('config.json'), weights, 'mean'),
    )
    const published = await InferenceSession.create(
      await fromHub('Xenova/all-MiniLM-L6-v2', 'onnx/model.onnx'),
    )
    const tokenise = createTokeniser(await jsonOf('tokenizer.json'), 512)

    for (const reading of [...pairs, ...notes.map((note) => [note]), [notes.join(' ')]]) {
      const { ids, segments } = tokenise(reading)
      const row = (numbers) => new Tensor(Int32Array.from(numbers), [1, ids.length])
      const wide = (numbers) => new Tensor(BigInt64Array.from(numbers, BigInt), [1, ids.length])

      const feeds = { tokens: row(ids), segments: row(segments), places: row(ids.keys()) }
      const [{ data: vector }] = Object.values(await ours.run(feeds))
      const { last_hidden_state: states } = await published.run({
        input_ids: wide(ids),
        token_type_ids: wide(segments),
        attention_mask: wide(ids.map(() => 1)),
      })
      const sum = Array(vector.length).fill(0)
      states.data.forEach((part, index) => (sum[index % sum.length] += part))

      expect(cosine(vector, sum) / Math.hypot(...sum)).toBeGreaterThan(0.975)
    }
  })
})
