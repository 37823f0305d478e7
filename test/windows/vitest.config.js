import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/windows/*.wine.js'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
})
