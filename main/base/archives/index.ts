export { type Choices, folderEntries, type PlannedFolder } from './folder-entries.ts'
export { joined, type ReadEntry, readTar } from './tar-reading.ts'
export { type Entry, entryOf, jsonEntry, tarOf } from './tar-writing.ts'
