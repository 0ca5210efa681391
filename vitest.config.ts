import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { longTests } from './e2e/long-tests.ts'

export default defineConfig({
  test: {
    // Tests use real processes and real fsync, and a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    // Tests often wait for a process or the disk, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    // Loading the runtime costs more than most files' tests, so a worker keeps it from file to file.
    isolate: false,
    unstubEnvs: true,
    setupFiles: ['e2e/support/built-workers.ts'],
    env: {
      // No test may touch the keychain of whoever runs it.
      CROFT_KEYCHAIN: 'off',
      // Threads and processes that run from the sources would each strip the same types again.
      NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/croft/compiled'),
    },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{main,renderer}/**/*.test.{ts,tsx}'], exclude: longTests },
      },
      { extends: true, test: { name: 'e2e', include: ['e2e/*.test.ts'], exclude: longTests } },
      { extends: true, test: { name: 'long', include: longTests } },
      // These share a cache of models, and each takes the cores for itself.
      {
        extends: true,
        test: { name: 'real', include: ['e2e/real/*.test.ts'], fileParallelism: false },
      },
    ],
  },
})
