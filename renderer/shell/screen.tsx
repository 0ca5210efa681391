import { ArrowLeft, PanelLeftOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { ClaimsButton } from '../features/claims/claims-button.tsx'
import { IconButton } from '../ui/button.tsx'
import { toggleSidebar, useSidebar } from './navigation.ts'
import './screen.css'

interface ScreenProps {
  title: string
  /** A few quiet words after the title. */
  detail?: ReactNode
  actions?: ReactNode
  /** The way up to the screen that this one lies in. */
  back?: { label: string; go: () => void }
  children: ReactNode
}

export function Screen({ title, detail, actions, back, children }: ScreenProps): ReactNode {
  const sidebarShown = useSidebar((sidebar) => sidebar.shown)

  return (
    <main className="screen">
      <header className="screen-bar row">
        {!sidebarShown && (
          <IconButton icon={PanelLeftOpen} label="Show the sidebar" onClick={toggleSidebar} />
        )}
        {back && <IconButton icon={ArrowLeft} label={back.label} onClick={back.go} />}
        <div className="screen-title grow">
          <h1 className="truncate">{title}</h1>
          <span className="hint truncate">{detail}</span>
        </div>
        {actions}
        <ClaimsButton />
      </header>
      {children}
    </main>
  )
}

/** One column that scrolls. */
export function ScreenBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="screen-body">
      <div className="column stack">{children}</div>
    </div>
  )
}
