import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/hosts/**/*.host.ts'],
    globalSetup: ['test/hosts/cli/support/install.js', 'test/hosts/pi/install.js'],
    // One OpenCode run takes half a gigabyte and most of a core.
    fileParallelism: false,
    // On a busy machine, a real interface now and then drops a key or starts late.
    retry: 2,
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
})
