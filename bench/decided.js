// Made-up things that a household might decide, and replies that speak of them.
import { randomFrom } from './corpus.js'

const list = (words) => words.split(/,\s*/)
const firstNames = list(`Ada, Ben, Cleo, Dev, Elsa, Femi, Gita, Hugo, Ines, Jonas, Kira, Leo, Mila,
  Nico, Orla, Priya, Quinn, Rosa, Sami, Tara, Uma, Viktor, Wren, Yusuf, Zoe`)
const surnames = list(`Abara, Berg, Costa, Dunn, Evans, Farah, Gill, Haas, Ito, Jensen, Khan, Lopez,
  Moreau, Novak, Okafor, Park, Reyes, Silva, Tanaka, Weber`)
const areas = list(`billing, search, checkout, payroll, archive, booking, inventory, newsletter,
  analytics, delivery, onboarding, catalogue, support, calendar, gallery, ticketing, pricing, audit,
  messaging, forecast, loyalty, returns, survey, translation, warehouse`)
const parts =
  list(`service, dashboard, importer, gateway, worker, scheduler, website, exporter, app,
  pipeline, cache, report, crawler, portal, bot, queue, editor, feed, monitor, index`)
const days = list('Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday')
const months = list('January, February, March, April, June, July, September, October, November')
const towns = list(
  'Leeds, Porto, Ghent, Tartu, Cork, Graz, Lyon, Bergen, Split, Malmö, Turin, Brno',
)
const foods = list('peanuts, shellfish, sesame, eggs, kiwi, celery, soya, mustard, walnuts')
const hobbies = list('swimming, cello, chess, judo, pottery, rowing, ballet, climbing, French')
const jobs = list('nurse, joiner, teacher, vet, pilot, baker, architect, librarian, plumber')
const stores = list('PostgreSQL, SQLite, Redis, MongoDB, MySQL, DynamoDB')
const languages = list('Go, Rust, Python, TypeScript, Kotlin, Elixir')
const reasons = list(`It costs too much, We tried it and it went badly, There is no time this year,
  Nobody wanted it, It is too risky, The upkeep would fall on one person`)

function drawing(seed) {
  const random = randomFrom(seed)
  random()
  return {
    one: (choices) => choices[Math.floor(random() * choices.length)],
    upTo: (most) => 2 + Math.floor(random() * (most - 1)),
  }
}

/** There are 500 of each, and no two entries speak of the same thing about one of them. */
const pairAt = (firsts, seconds, number) =>
  `${firsts[number % firsts.length]} ${seconds[Math.floor(number / firsts.length) % seconds.length]}`
const personAt = (number) => pairAt(firstNames, surnames, number)
const systemAt = (number) => `the ${pairAt(areas, parts, number)}`
const capitalised = (text) => text[0].toUpperCase() + text.slice(1)

const facts = [
  ({ who, one }) => `${who} lives in ${one(towns)}.`,
  ({ what, upTo }) => `${what} keeps its logs for ${upTo(90)} days.`,
  ({ who, one }) => `${who} is allergic to ${one(foods)}.`,
  ({ what, one }) => `${what} stores its data in ${one(stores)}.`,
  ({ who, one }) => `${who} has ${one(hobbies)} lessons on ${one(days)}.`,
  ({ what, upTo }) => `${what} listens on port ${8000 + upTo(900)}.`,
  ({ who, one, upTo }) => `${who}'s birthday is on ${upTo(28)} ${one(months)}.`,
  ({ what, one }) => `${what} is written in ${one(languages)}.`,
  ({ who, one }) => `${who} works as a ${one(jobs)}.`,
  ({ what, upTo }) => `The monthly budget for ${what} is ${upTo(80) * 10} euros.`,
  ({ who }) => `${who} does not drive after dark.`,
  ({ what, one }) => `Releases of ${what} go out on ${one(days)}, after the morning review.`,
  ({ who, upTo }) => `We owe ${who} ${upTo(300)} pounds for the summer trip.`,
  ({ what }) => `${what} is not open to the public.`,
]
const ideas = [
  ({ what, one }) => `Rewriting ${what} in ${one(languages)}`,
  ({ who, one }) => `Buying ${who} a ${one(list('puppy, scooter, drone, tablet, drum kit'))}`,
  ({ what }) => `Handing ${what} over to an outside agency`,
  ({ who, one }) => `A weekend in ${one(towns)} with ${who}`,
  ({ what }) => `Charging customers a subscription for ${what}`,
  ({ who }) => `Asking ${who} to look after the house in August`,
]
const subjects = 500
const forms = facts.length + ideas.length
export const mostEntries = subjects * forms

/** The call that adds the entry of that number: 68% facts, 30% rejected ideas and 2% rules. */
export function entryAt(number) {
  const [form, turn] = [number % forms, Math.floor(number / forms)]
  const subject = (turn * 37 + form * 101) % subjects
  const parts = { ...drawing(number), who: personAt(subject), what: systemAt(subject) }

  if (number % 100 === 12 || number % 100 === 73) {
    const words = [`${parts.what.slice(4)} password`, `${parts.who}'s salary`]
    const text = `Never mention ${words.join(' or ')} (${number}).`
    return ['invariants.add', { text, rule: { on: 'text', words } }]
  }
  if (form < facts.length) return ['facts.add', { text: capitalised(facts[form](parts)) }]
  return ['rejections.add', { idea: ideas[form - facts.length](parts), reason: parts.one(reasons) }]
}

const remarks = [
  ({ who, one }) => `${who} wrote on ${one(days)} to ask how the plans are coming along.`,
  ({ what, upTo }) => `${what} answered ${upTo(900)} requests overnight without any trouble.`,
  ({ who, one }) =>
    `You could ring ${who} on ${one(days)} and agree on a time that suits you both.`,
  ({ what, upTo }) => `There are ${upTo(40)} open questions about ${what}, and most look small.`,
  ({ one, upTo }) => `The train to ${one(towns)} takes about ${upTo(9)} hours, so pack some lunch.`,
  ({ what, who }) => `It may be worth going through the notes on ${what} with ${who}.`,
  ({ one, upTo }) => `A soup without ${one(foods)} would feed ${upTo(12)} and needs little work.`,
  ({ who, one }) => `Shall I remind ${who} about the ${one(hobbies)} kit before ${one(days)}?`,
  ({ what, one }) =>
    `I suggest a short review of ${what} in ${one(months)}, when things are calmer.`,
]

/**
 * Some 200 words, new for each seed. It repeats two of the first `known` entries' facts, gets one
 * wrong, and speaks of the same people and things in other ways.
 */
export function replyAt(seed, known) {
  const draw = drawing(mostEntries + seed)
  const turns = Math.floor(known / forms)
  const factAt = (form, turn) => entryAt((turn % turns) * forms + form)[1].text
  const wrong = factAt(1, seed).replace(/\d+/, (days) => Number(days) + 1 + seed)
  const sentences = [factAt(seed % 2 ? 0 : 2, seed), wrong, factAt(seed % 2 ? 3 : 4, seed)]

  for (let at = seed; sentences.join(' ').split(' ').length < 195; at++) {
    const about = { who: personAt(draw.upTo(subjects)), what: systemAt(draw.upTo(subjects)) }
    sentences.push(capitalised(remarks[at % remarks.length]({ ...draw, ...about })))
  }
  return sentences.join(' ')
}
