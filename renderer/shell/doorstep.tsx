import type { ReactNode } from 'react'
import { Landscape } from '../ui/landscape.tsx'
import './doorstep.css'

interface DoorstepProps {
  title: string
  lead?: string
  /** Drawn under the lead. */
  progress?: ReactNode
  /** Drawn at the foot of that side. */
  footer?: ReactNode
  children: ReactNode
}

/** The page for whatever comes before the frame. */
export function Doorstep({ title, lead, progress, footer, children }: DoorstepProps): ReactNode {
  return (
    <main className="doorstep">
      <header className="stack">
        <Landscape />
        <h1>{title}</h1>
        {lead && <p className="soft">{lead}</p>}
        {progress}
        {footer && <div className="doorstep-footer">{footer}</div>}
      </header>
      <div className="doorstep-content">
        <div>{children}</div>
      </div>
    </main>
  )
}
