import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['property-tests/**/*.test.ts', 'test/**/*.test.ts'],
    // These start real processes, and must not fail because the machine is busy.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
