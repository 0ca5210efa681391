import { ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import '../../ui/menu.css'

interface GrantMenuProps {
  grants: { id: string; scope: string }[]
  /** The tab of Settings that lists it afterwards. */
  keptUnder: string
  onChoose: (id: string) => void
}

export function GrantMenu({ grants, keptUnder, onChoose }: GrantMenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button look="quiet" icon={ChevronDown}>
          Allow more
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu grant-menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          {grants.map(({ id, scope }) => (
            <DropdownMenu.Item key={id} onSelect={() => onChoose(id)}>
              {scope}
            </DropdownMenu.Item>
          ))}
          <DropdownMenu.Label className="hint">
            You can take this back in Settings, under {keptUnder}.
          </DropdownMenu.Label>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
