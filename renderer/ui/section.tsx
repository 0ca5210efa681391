import type { ReactNode } from 'react'

interface SectionProps {
  title: string
  hint?: string
  action?: ReactNode
  children: ReactNode
}

export function Section({ title, hint, action, children }: SectionProps): ReactNode {
  return (
    <section className="section stack tight">
      <header className="row wrap">
        <div className="grow">
          <h2>{title}</h2>
          {hint && <p className="hint">{hint}</p>}
        </div>
        {action && <div className="row">{action}</div>}
      </header>
      {children}
    </section>
  )
}
