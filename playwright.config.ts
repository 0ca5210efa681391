import { defineConfig } from '@playwright/test'
import { longBrowserTests } from './e2e/long-tests.ts'

export default defineConfig({
  testDir: 'e2e/browser',
  // Each test has a runtime of its own, and a busy machine must not fail it.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  fullyParallel: true,
  reporter: 'list',
  projects: [
    { name: 'main', testIgnore: longBrowserTests },
    { name: 'long', testMatch: longBrowserTests },
  ],
  use: {
    viewport: { width: 1280, height: 800 },
    locale: 'en-GB',
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
  },
})
