import { advice, type Contribution, type Position } from '../../contract/index.ts'

/** The text after the last line that begins with a label, such as "**Dissent:**", up to the next label. */
function labelled(text: string | undefined, label: 'dissent' | 'verdict'): string | undefined {
  const [, ...pieces] = (text ?? '').split(/^[ \t>#*_-]{0,8}(dissent|verdict)[*_]{0,3}:[*_]{0,3}/im)
  const at = pieces.findLastIndex((piece, at) => at % 2 === 0 && piece.toLowerCase() === label)
  return at === -1 ? undefined : pieces[at + 1]?.trim()
}

function adviceIn(text: string | undefined): Position['advice'] {
  // One word only, so that "approve or reject" and a copy of the instruction count as nothing.
  const [, word] =
    /^[*_"]{0,3}(\w+)(?!\w|,? (?:or|revise)\b)/i.exec(labelled(text, 'verdict') ?? '') ?? []
  return advice.options.find((each) => each === word?.toLowerCase()) ?? null
}

/** Read from each member's own words, so that no synthesis can smooth a dissent away. */
export function positionsIn(contributions: Contribution[], isReview: boolean): Position[] {
  return contributions
    .filter(({ stage }) => stage === 'answer')
    .map(({ member, text: answer }) => {
      const criticism = contributions.find(
        (each) => each.stage === 'criticism' && each.member === member,
      )?.text
      const said = labelled(criticism, 'dissent')
      const position = {
        member,
        advice: isReview ? (adviceIn(criticism) ?? adviceIn(answer)) : null,
      }

      if (!said) return { ...position, stance: 'unknown' }
      if (/^[*_"]{0,3}(none|no dissent)[*_".]{0,4}$/i.test(said))
        return { ...position, stance: 'agrees' }
      return { ...position, stance: 'dissents', dissent: said }
    })
}
