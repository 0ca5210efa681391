import { createContext } from 'react'

/** The memory screen holds the dialog, which outlasts the note's own view and its rows of history. */
export const AskToErase = createContext<(id: string) => void>(() => undefined)
