import { Tabs as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import './tabs.css'

interface TabsProps<Tab> {
  label: string
  titles: Record<Tab & string, string>
  chosen: Tab
  onChoose: (tab: Tab) => void
  /** Drawn at the end of the row of tabs. */
  beside?: ReactNode
  /** Lists the tabs down the side, for more than a row can hold. */
  vertical?: boolean
  /** The content of the chosen tab. */
  children: ReactNode
}

export function Tabs<Tab extends string>(props: TabsProps<Tab>): ReactNode {
  const { label, titles, chosen, onChoose, beside, vertical, children } = props

  return (
    <Radix.Root
      className="tabs"
      orientation={vertical ? 'vertical' : 'horizontal'}
      value={chosen}
      onValueChange={(tab) => onChoose(tab as Tab)}
    >
      <div className="tabs-bar">
        <div className="column row">
          <Radix.List className="tabs-list grow" aria-label={label}>
            {Object.entries<string>(titles).map(([tab, title]) => (
              <Radix.Trigger key={tab} value={tab}>
                {title}
              </Radix.Trigger>
            ))}
          </Radix.List>
          {beside}
        </div>
      </div>
      <Radix.Content key={chosen} value={chosen} className="tabs-panel">
        <div className="column stack">{children}</div>
      </Radix.Content>
    </Radix.Root>
  )
}
