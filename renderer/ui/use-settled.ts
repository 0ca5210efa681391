import { useEffect, useState } from 'react'

/** What is being typed, as of the last pause. Until the first, it is `atFirst`. */
export function useSettled(text: string, pauseMs = 120, atFirst = text): string {
  const [settled, setSettled] = useState(atFirst)

  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pauseMs)
    return () => clearTimeout(timer)
  }, [text, pauseMs])

  return text === '' ? '' : settled
}
