import { useSidebar } from '../../shell/navigation.ts'
import { remembered } from '../../ui/remembered.ts'

/** A screen that would be narrower than this between the two panes gets the sidebar's room. */
const roomyScreenWidth = 440

export const buttonId = 'claims-button'

export const useClaimsPane = remembered('claims', { shown: false, width: 340, hidSidebar: false })

let focusBefore: Element | null = null

/** Opens the pane, which follows the subject that the Work screen has open. */
export function showClaims(): void {
  if (useClaimsPane.getState().shown) return

  useClaimsPane.setState({ shown: true })
  shareRoom()
}

/** Hides the sidebar where the window is too narrow for both panes, and gives it back when not. */
export function shareRoom(): void {
  const { width, hidSidebar } = useClaimsPane.getState()
  const sidebar = useSidebar.getState()
  const isTight = window.innerWidth - sidebar.width - width < roomyScreenWidth
  if (isTight ? !sidebar.shown : !hidSidebar) return

  useSidebar.setState({ shown: !isTight })
  useClaimsPane.setState({ hidSidebar: isTight })
}

export function hideClaims(): void {
  if (document.activeElement?.closest('.claims-pane')) {
    const control = focusBefore?.isConnected ? focusBefore : document.getElementById(buttonId)
    if (control instanceof HTMLElement) control.focus()
  }
  focusBefore = null

  if (useClaimsPane.getState().hidSidebar) useSidebar.setState({ shown: true })
  useClaimsPane.setState({ shown: false, hidSidebar: false })
}

/** A person asked for it, so the focus goes along. */
export function toggleClaims(): void {
  if (useClaimsPane.getState().shown) {
    hideClaims()
  } else {
    focusBefore = document.activeElement
    showClaims()
  }
}

export function wasAskedFor(): boolean {
  return focusBefore !== null
}
