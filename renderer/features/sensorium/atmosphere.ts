import { useEffect } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { remembered } from '../../ui/remembered.ts'
import './atmosphere.css'

const blendMs = 800
/** Alertness ends by itself, with no event. */
const lookEveryMs = 20_000

export const useAtmosphereShown = remembered('atmosphere', { isShown: true })

/** Gives the window the palette of the agent that it shows. */
export function useAtmosphere(agent: string): void {
  const isShown = useAtmosphereShown((state) => state.isShown)
  const { data } = useAnswer(
    'atmosphere.read',
    { agent },
    { enabled: isShown, everyMs: lookEveryMs },
  )
  const palette = (isShown && data?.palette) || 'croft'

  useEffect(() => {
    const { dataset } = document.documentElement
    if ((dataset.atmosphere ?? 'croft') === palette) return undefined
    // Only now, so that a change of theme does not leave light text on a paper that is still light.
    dataset.blending = ''
    dataset.atmosphere = palette
    const timer = setTimeout(() => delete dataset.blending, blendMs)
    return () => clearTimeout(timer)
  }, [palette])
}
