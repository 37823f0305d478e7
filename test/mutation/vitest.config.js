import { defineConfig } from 'vitest/config'
import { warmPool } from './pool.js'

export default defineConfig({
  plugins: [warmPool],
  test: { include: ['test/{core,ports}/**/*.test.ts'], isolate: false },
})
