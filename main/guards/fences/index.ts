export { createFileFence, type FileFence } from './file-fence.ts'
export { followPath, realLocation } from './real-location.ts'
export { refusalFor, type Territory, type Touch, useTheDoor } from './territory.ts'
export { createShellFence, type ShellFence, type ShellVerdict } from './shell/index.ts'
