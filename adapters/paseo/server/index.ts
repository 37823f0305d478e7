// Puts the engine on Paseo's ports, and lets each feature feed it and show what it says.
import { createTurnkeeper, type Turnkeeper } from '../../../ports/public.ts'
import * as node from '../../node/index.ts'
import { readUsage } from './daemon/accounts.ts'
import type { Server } from './daemon/api.ts'
import { CLOSING_MS, detach, within } from './daemon/calls.ts'
import { createDaemon } from './daemon/daemon.ts'
import type { Entry } from './daemon/timeline.ts'
import { serveHandovers } from './handover/index.ts'
import type { Plugin } from './plugin.ts'
import { createConversationReader } from './recap/conversation.ts'
import { serveRecaps } from './recap/index.ts'
import { createCompletion } from './recap/writers.ts'
import { serveActions } from './resume/actions.ts'
import { serveBoard } from './resume/board.ts'
import { createHost } from './resume/host.ts'
import { servePushes } from './resume/pushes.ts'
import { followTurns } from './resume/turns.ts'
import { serveUsage } from './resume/usage.ts'
import { createSettings } from './settings.ts'

/** Registers every feature with the daemon, and returns what stops them. */
export const start = (server: Server): (() => Promise<void>) => {
  const daemon = createDaemon(server)
  const settings = createSettings(daemon)
  // Paseo files our prompts as the user's. The command sends no id, and a restart may drop one.
  const isOurs = ({ item, messageId }: Entry): boolean =>
    item.kind === 'user' && engine.isOurPrompt(item.text, messageId)
  const host = createHost(daemon, settings, isOurs)
  const readConversation = createConversationReader(daemon, isOurs)
  const recapStore = node.fileStore(daemon.folder('recaps'))

  const engine: Turnkeeper = createTurnkeeper({
    clock: node.systemClock,
    host,
    settings: settings.resume,
    store: node.fileStore(daemon.folder('waits')),
    claim: node.fileClaims(daemon.folder('claims')),
    shared: node.sharedFolder(),
    usage: () => readUsage(daemon),
    workspace: host.workspace,
    describe: host.describe,
    notify: node.createNotifier(),
    recaps: {
      settings: settings.recap,
      conversation: (id) => readConversation(id, settings.recap(), recaps.audience(id)),
      models: () => recaps.models(),
      complete: createCompletion(daemon.paseo),
      store: recapStore,
    },
  })

  const started = settings.ready.then(engine.start)
  const restart = (): void => detach(started.then(engine.start))
  detach(daemon.connected.then(restart))
  detach(settings.ready.then(() => settings.listen(restart)))

  const plugin: Plugin = { daemon, engine, settings, started }
  const pushes = servePushes(plugin)
  const stopTurns = followTurns(plugin, host, serveBoard(plugin, pushes.ended))
  serveActions(plugin)
  serveUsage(plugin)
  const recaps = serveRecaps(plugin, recapStore)
  serveHandovers(plugin, isOurs)

  return async () => {
    daemon.close()
    recaps.stop()
    await within(CLOSING_MS, stopTurns().finally(pushes.stop))
    await within(CLOSING_MS, engine.close())
  }
}
