const irregular = new Map(
  `be am is are was were been being, have has had having, do does did done doing,
   go goes went gone going, eat ate eaten, drink drank drunk, drive drove driven, ride rode ridden,
   write wrote written, take took taken, give gave given, make made, buy bought, sell sold, pay paid,
   say said, tell told, keep kept, sleep slept, feed fed, hold held, run ran, sit sat, stand stood,
   swim swam swum, sing sang sung, throw threw thrown, catch caught, teach taught, think thought,
   bring brought, build built, send sent, spend spent, choose chose chosen, speak spoke spoken,
   break broke broken, wear wore worn, fly flew flown flies, draw drew drawn, grow grew grown,
   know knew known, see seen, get got gotten, come came, begin began begun, meet met, win won,
   lose lost, find found, fall fell fallen, hang hung, hide hid hidden, beat beaten, bite bitten,
   freeze froze frozen, forget forgot forgotten, forbid forbade forbidden, wake woke woken,
   use used using uses, lie lying, die died dying, tie tied tying, try tried tries, dry dried dries,
   fry fried fries, cry cried cries, add added adding, age aged, agree agreed, child children,
   man men, woman women, person people, foot feet, tooth teeth, mouse mice, knife knives,
   shelf shelves, wife wives, bus buses, news`
    .split(',')
    .map((forms) => forms.trim().split(' '))
    .flatMap((forms) => forms.map((form) => [form, forms[0] ?? form] as const)),
)

/**
 * Equal for the forms of one English word, which comes in lower case: "bakes", "baked", "baking".
 * Only inflections go, as "organ" and "organic" must stay apart.
 */
export function stemOf(word: string): string {
  const base = irregular.get(word)
  if (!/^[a-z]{4,}$/.test(base ?? word)) return base ?? word

  const singular = base ?? word.replace(/(?<=[^sui])s$/, '')
  const ending = base ? null : /^(.*[aeiouy].*?)(?:ing|(?<!e)ed)$/.exec(singular)?.[1]
  if (!ending || ending.length < 3) return withoutSilentEnd(singular)

  // "hopping" comes from "hop" and "hoping" from "hope".
  if (/([^aeioulsfz])\1$/.test(ending)) return ending.slice(0, -1)
  return withoutSilentEnd(isShort(ending) ? `${ending}e` : ending)
}

function isShort(stem: string): boolean {
  return /^[^aeiou]*[aeiou][^aeiouwxy]$/.test(stem)
}

function withoutSilentEnd(word: string): string {
  if (word.endsWith('e') && !isShort(word.slice(0, -1))) return word.slice(0, -1)
  return word.replace(/(?<=..[^aeiou])y$/, 'i').replace(/(?<=.{4}l)l$/, '')
}
