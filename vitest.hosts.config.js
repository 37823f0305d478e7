import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/hosts/**/*.host.ts'],
    globalSetup: ['test/hosts/cli/support/install.js', 'test/hosts/pi/install.js'],
    // They mostly wait, but one OpenCode run takes half a gigabyte and most of a core.
    maxWorkers: 3,
    // On a busy machine, a real interface now and then drops a key or starts late.
    retry: 2,
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
})
