import { writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { unlessMissing } from '../../base/failures.ts'
import { parseJsonAs } from '../../base/json.ts'

const area = z.object({ x: z.int(), y: z.int(), width: z.int().min(1), height: z.int().min(1) })
type Area = z.infer<typeof area>

const place = z.object({ bounds: area, isMaximized: z.boolean() })
type Place = z.infer<typeof place>

/** Enough of the window's top edge to take hold of. */
const gripPixels = 80

/** Where the window last was, unless that is forgotten or on a screen that has since gone. */
export async function recallPlace(path: string, screens: Area[]): Promise<Place | undefined> {
  const saved = parseJsonAs(place, (await unlessMissing(readFile(path, 'utf8'))) ?? '')
  return saved && screens.some((screen) => isWithinReach(saved.bounds, screen)) ? saved : undefined
}

/** Written at once, because the app may be about to end. */
export function rememberPlace(path: string, current: Place): void {
  writeFileSync(path, JSON.stringify(current))
}

function isWithinReach({ x, y, width }: Area, screen: Area): boolean {
  const overlap = Math.min(x + width, screen.x + screen.width) - Math.max(x, screen.x)
  return overlap >= gripPixels && y >= screen.y && y + gripPixels <= screen.y + screen.height
}

const panel = { width: 400, height: 580, margin: 8 }

/** Centred on a point, and pushed into the free part of the screen, whichever edge the tray is on. */
export function panelBounds(near: { x: number; y: number }, free: Area): Area {
  function along(point: number, start: number, room: number, wanted: number): [number, number] {
    const size = Math.min(wanted, room - 2 * panel.margin)
    const last = start + room - panel.margin - size
    return [Math.min(Math.max(Math.round(point - size / 2), start + panel.margin), last), size]
  }

  const [x, width] = along(near.x, free.x, free.width, panel.width)
  const [y, height] = along(near.y, free.y, free.height, panel.height)
  return { x, y, width, height }
}
