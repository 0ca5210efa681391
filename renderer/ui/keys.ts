type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>

export const isMac = navigator.userAgent.includes('Mac')

/** Safari ends a composition before the Enter that confirmed it, and marks that key as 229. */
export function isComposing(press: { isComposing: boolean; keyCode: number }): boolean {
  return press.isComposing || press.keyCode === 229
}

/** Whether a press is a shortcut written as in the command table, such as "Mod+K" or "Ctrl+Shift+F". */
export function isShortcut(press: KeyPress, shortcut: string, mac = isMac): boolean {
  // Some layouts need Shift for a digit or a slash, so it only tells letters apart.
  const shifted = press.shiftKey && /^[a-z]$/i.test(press.key)
  const held = [
    press.ctrlKey && 'Ctrl',
    press.metaKey && 'Cmd',
    press.altKey && 'Alt',
    shifted && 'Shift',
  ]
  const pressed = [...held.filter(Boolean), press.key.toUpperCase()].join('+')

  return shortcut !== '' && pressed === shortcut.replace('Mod', mac ? 'Cmd' : 'Ctrl')
}
