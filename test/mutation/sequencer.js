import { relative } from 'node:path'
import { BaseSequencer } from 'vitest/node'

/** The run in which each test file last failed. */
const lastKill = new Map()
let run = 0

/** A run ends at its first failure, and neighbouring mutants tend to fail the same few files. */
export class LatestKillersFirst extends BaseSequencer {
  async sort(files) {
    const { cache, config } = this.ctx
    run += 1
    for (const { moduleId } of files) {
      const result = cache.getFileTestResults(`:${relative(config.root, moduleId)}`)
      if (result?.failed) lastKill.set(moduleId, run)
    }
    const recency = ({ moduleId }) => lastKill.get(moduleId) ?? 0
    return files.toSorted((a, b) => recency(b) - recency(a))
  }
}
