import type { Agent, WallState } from '../../../main/contract/index.ts'

export function networkOf({ networkFault }: WallState, { network, localOnly }: Agent): string {
  if (!network || networkFault) return 'no network'
  return localOnly ? 'private hosts only' : 'network on'
}

export function whatItMeans({ stands }: WallState, { name }: Agent): string {
  return stands
    ? `${name}’s commands cannot see your home folder or any vault. They can change only its workspace and granted folders.`
    : `${name}’s commands would have all your rights, so each one waits for your yes.`
}
