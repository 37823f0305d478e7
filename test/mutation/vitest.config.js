import { defineConfig } from 'vitest/config'
import { warmPool } from './pool.js'
import { LatestKillersFirst } from './sequencer.js'

export default defineConfig({
  plugins: [warmPool],
  test: {
    include: ['test/{core,ports}/**/*.test.ts'],
    isolate: false,
    sequence: { sequencer: LatestKillersFirst },
    // Stryker has its own limit. A test that ran out of time here would count as a kill.
    testTimeout: 0,
  },
})
