import { type BackupProgress, backupStages } from '../../contract/index.ts'

/** A worker writes here and its starter reads, so progress costs no messages. */
export interface Gauge {
  memory: SharedArrayBuffer
  begin(stage: BackupProgress['stage'], totalBytes: number): void
  add(bytes: number): void
  read(): Omit<BackupProgress, 'task'>
}

export function createGauge(
  memory = new SharedArrayBuffer(3 * Float64Array.BYTES_PER_ELEMENT),
): Gauge {
  const cells = new Float64Array(memory)

  return {
    memory,
    begin: (stage, totalBytes) => cells.set([backupStages.indexOf(stage), 0, totalBytes]),
    add: (bytes) => void (cells[1] = (cells[1] ?? 0) + bytes),
    read() {
      const [stage = 0, bytes = 0, total = 0] = cells
      // Files can grow after they were counted.
      const totalBytes = total === 0 ? null : Math.max(total, bytes)
      return { stage: backupStages[stage] ?? 'preparing', bytes, totalBytes }
    },
  }
}
