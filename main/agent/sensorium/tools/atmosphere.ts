import { z } from 'zod'
import { paletteNames } from '../../../contract/index.ts'
import { type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments } from '../../tools/index.ts'
import type { FeltState } from '../felt/index.ts'

const input = toolArguments({ palette: z.enum([...paletteNames, 'follow']) }, { name: 'palette' })

export function createAtmosphereTool(felt: FeltState): Tool<z.infer<typeof input>> {
  return {
    name: 'atmosphere',
    description:
      'I choose the colours of the window. With "follow" they follow my posture. ' +
      'A colour is not a feeling, and is evidence of nothing.',
    offeredWith: ['Read'],
    input,
    plan: ({ palette }, { caller }) => ({
      summary:
        palette === 'follow'
          ? 'Let the colours follow its posture'
          : `Choose the palette ${palette}`,
      admittedBy: ['Read'],
      effects: [],
      governed: wordless,
      run() {
        const now = felt.choose(caller, palette === 'follow' ? null : palette)
        const text = now.isChosen
          ? `The palette is ${now.palette}.`
          : 'The palette follows my posture.'
        return Promise.resolve({ text })
      },
    }),
  }
}
