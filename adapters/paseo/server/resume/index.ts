import type { Plugin } from '../plugin.ts'
import { serveActions } from './actions.ts'
import { serveBoard } from './board.ts'
import type { Host } from './host.ts'
import { servePushes } from './pushes.ts'
import { followTurns } from './turns.ts'
import { serveUsage } from './usage.ts'

/** Returns a function that stops, and resolves when all that was heard so far is dealt with. */
export const serveResuming = (plugin: Plugin, host: Host): (() => Promise<unknown>) => {
  const pushes = servePushes(plugin)
  const stopTurns = followTurns(plugin, host, serveBoard(plugin, pushes.ended))
  serveActions(plugin)
  serveUsage(plugin)
  return () => stopTurns().finally(pushes.stop)
}
