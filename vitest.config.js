import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['property-tests/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['test/hosts/pi/install.js'],
    // Some start real processes, and must not fail because the machine is busy.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // They mostly wait, so more workers than cores pays.
    maxWorkers: 4,
  },
})
