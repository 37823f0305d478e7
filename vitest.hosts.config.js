import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/hosts/**/*.host.ts'],
    globalSetup: ['test/hosts/cli/support/install.js', 'test/hosts/pi/install.js'],
    // One OpenCode run takes half a gigabyte and most of a core.
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
})
