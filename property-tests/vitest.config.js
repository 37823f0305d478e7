import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['property-tests/*.test.ts'],
    // A law must not fail because the machine is busy.
    testTimeout: 120_000,
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: '100%',
  },
})
