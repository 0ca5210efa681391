import { setOf, stemOf } from '../../wording/index.ts'

// What the checks know of English. Each list is kept as terms: stems, with synonyms made one.

function groupsOf(text: string): string[][] {
  return text.split(',').map((group) => group.trim().split(/\s+/))
}

const synonyms = new Map(
  groupsOf(`like love enjoy adore fond, dislike hate detest loathe, live reside, name call,
    allergic allergy, mother mum mom mummy, father dad daddy, grandmother grandma granny gran,
    grandfather grandpa grandad, child kid, woman lady, man guy, person someone somebody anyone anybody,
    bike bicycle, start begin, end finish, big large huge, small little tiny, quick fast, close shut,
    buy purchase, cost price fee, favourite favorite, colour color, grey gray, doctor dr gp,
    phone telephone, television tv, flat apartment, sofa couch, bin trash rubbish garbage,
    photo picture photograph, cut slice chop, talk speak, allow permit, forbid ban prohibit,
    need require, maximum max limit, minimum min, database db, repository repo, directory folder,
    postgresql postgres, javascript js, typescript ts, kubernetes k8s, node nodejs,
    configuration config, production prod, outside outdoors, inside indoors, weigh weight,
    collect collection, deploy deployment, renew renewal, pay payment, deliver delivery`).flatMap(
    ([first = '', ...others]) => others.map((word) => [stemOf(word), stemOf(first)] as const),
  ),
)

export function termOf(stem: string): string {
  return synonyms.get(stem) ?? stem
}

function termsOf(words: string): Set<string> {
  return new Set([...setOf(words)].map((word) => termOf(stemOf(word))))
}

/** They only smooth a sentence. */
export const fillers = termsOf(`
  since yes ok okay sure please well indeed already again anymore longer yet ever definitely certainly
  course fact true remember reminder note noted forget fyi btw know think believe recall probably
  exactly approximately roughly around nearly almost least most more less fewer up sharp only
  per each every one thing something anything got let going case mr mrs ms anyway though tho
  instead currently right usually normally today`)

/** One sentence may have them and another not, and both still say the same. */
export const lightTerms = termsOf(`
  cost start due take place happen held scheduled planned set booked fall come go get make run use
  name number total amount time day date old age year week month hourly daily weekly monthly yearly
  annual night morning afternoon evening usual regular current moved changed switched updated
  always all keep stay remain need pay decided agreed chose decision listen located stored stand
  project app family own version leave see worth tall long`)

/** After these, only one thing can be meant at a time: one lives in one town, and likes many. */
export const exclusiveVerbs = termsOf(`
  name live born married work attend go drive use written built hosted run deploy stored kept
  located based chose picked switched moved own managed led taught maintained licensed held`)

/** What a thing has only one of, even where the answer is no proper name. */
export const soleAttributes = termsOf('favourite name password passphrase username nickname')

export const commonVerbs = setOf(`
  is are was were am has have had does do did will can must should likes loves hates enjoys prefers
  lives works goes takes plays eats drinks uses runs costs starts ends opens closes needs gets
  drives attends speaks weighs wears listens keeps owns sleeps pays leaves wants`)

/** A sentence with one of these tells of an exception, and the fact may hold all the same. */
export const occasions = termsOf(`
  tonight tomorrow weekend weekday holiday vacation summer winter spring autumn during except
  exception special temporary temporarily sometimes occasionally next another other extra second
  additional previous former backup example`)

/** The words before a slash mean the opposite of those after it. */
const opposed = `like prefer/dislike, open/close, start/end stop, add/remove, allow/forbid,
  enable on/disable off, accept approve/reject refuse decline, include/exclude, pass succeed/fail,
  increase raise/decrease reduce lower, win/lose, buy/sell, push/pull, arrive/depart, catch hit/miss,
  need mandatory compulsory/optional, public/private, full/empty, big/small, tall long/short,
  high/low, hot warm/cold cool, wet/dry, quick/slow, early/late, young/old, light bright/dark,
  heavy/light, loud noisy/quiet silent, clean/dirty, cheap/expensive, free/paid busy, easy/hard difficult,
  good/bad, happy/sad, safe/dangerous, alive/dead, awake/asleep, married/single divorced,
  present/absent, healthy/sick ill, near/far, inside/outside, in into/out, up/down, above over/below under,
  before/after, front/behind back, top/bottom, left/right, north/south, east/west, day/night,
  morning/evening afternoon, upstairs/downstairs, online/offline, true/false, always/rarely seldom,
  older elder/younger, oldest eldest/youngest, taller/shorter, bigger larger/smaller, faster/slower,
  male boy/female girl, manual manually/automatic automatically, local locally/remote remotely,
  synchronous/asynchronous, confirmed/cancelled, sit/stand, tab/space, metric/imperial`

/** Of each of these, a thing is or has one. */
const alternatives = `red orange yellow green blue purple pink brown black white grey silver,
  npm pnpm yarn bun, postgresql mysql sqlite mongodb mariadb, main master trunk develop,
  cat dog rabbit hamster parrot, petrol diesel electric, json yaml toml xml csv,
  kitchen garage bedroom bathroom attic basement cellar shed hallway`

const opposites = new Set(
  opposed.split(',').flatMap((row) => {
    const [these = [], those = []] = row.split('/').map((side) => [...termsOf(side)])
    return these.flatMap((a) => those.flatMap((b) => [`${a} ${b}`, `${b} ${a}`]))
  }),
)
const kinds = new Map(
  alternatives.split(',').flatMap((row, kind) => [...termsOf(row)].map((term) => [term, kind])),
)

export function areOpposites(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a]
  if (short.length > 3 && long.endsWith(short))
    return /^(?:un|in|im|il|ir|dis|non)$/.test(long.slice(0, -short.length))
  return opposites.has(`${a} ${b}`)
}

export function areAlternatives(a: string, b: string): boolean {
  return kinds.has(a) && kinds.get(a) === kinds.get(b)
}

const people = termsOf('man woman boy girl child baby adult')
const narrower = new Map([
  ['person', people],
  ['child', termsOf('boy girl son daughter')],
  ['dog', termsOf('puppy')],
  ['cat', termsOf('kitten')],
  ['pet', termsOf('dog cat rabbit hamster')],
  ['meat', termsOf('beef pork chicken lamb bacon ham steak sausage')],
  ['nut', termsOf('peanut almond walnut cashew hazelnut')],
  ['alcohol', termsOf('beer wine whisky vodka')],
])

/** What is denied of the broad term is denied of the narrow one. */
export function takesIn(broad: string, narrow: string): boolean {
  return broad === narrow || (narrower.get(broad)?.has(narrow) ?? false)
}
