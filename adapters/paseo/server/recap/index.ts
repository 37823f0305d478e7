// Joins the daemon to the recapper.
import {
  readRecapSettings,
  defaultRecapSettings,
  recapLine,
  usageOf,
} from '../../../../core/index.ts'
import type { ModelOffer, Recap } from '../../../../core/index.ts'
import { createRecapper } from '../../../../ports/index.ts'
import { fileStore, systemClock as clock } from '../../../node/index.ts'
import * as contract from '../../shared/recap.ts'
import { CLOSING_MS, detach, log, within } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { readAccounts } from '../daemon/usage.ts'
import type { Resuming } from '../resume/index.ts'
import { createAbsences, type Absences } from './absences.ts'
import { createCards, shown } from './cards.ts'
import { readConversation } from './conversation.ts'
import { keepPruned } from './retention.ts'
import { completionOf, readCatalogue } from './writers.ts'

/** What other features may use of this one. */
export interface Recaps extends Pick<Absences, 'handedOver'> {
  readonly latest: (id: string) => Promise<Recap | undefined>
  readonly close: () => Promise<unknown>
}

const NO_CLI =
  'No CLI that can write recaps is installed and enabled, so they are local. ' +
  'Install claude, codex or opencode on the daemon’s machine, and log in.'

/** Settings that cannot be read may have forbidden a provider, so until then nothing is sent. */
const UNREAD = { ...defaultRecapSettings, model: 'local' }

export const serveRecaps = (daemon: Daemon, resuming: Resuming): Recaps => {
  const { paseo, roster } = daemon
  let settings = UNREAD
  const absences = createAbsences(roster)
  const cards = createCards(roster, (id) => recapper.view(id))

  const models = async (): Promise<ModelOffer> => {
    const [catalogue, accounts] = await Promise.all([readCatalogue(paseo()), readAccounts(paseo())])
    cards.warn(catalogue.nameable.length === 0 ? NO_CLI : null)
    return { ...catalogue, usage: usageOf(accounts, clock.now()) }
  }

  const noModels = (error: unknown): ModelOffer => {
    log(error)
    cards.warn('Paseo’s config could not be read, so recaps are local. See the plugin’s log.')
    return { models: [] }
  }

  const store = fileStore(daemon.folder('recaps'))
  const recapper = createRecapper({
    clock,
    complete: completionOf(paseo),
    store,
    host: {
      settings: () => settings,
      models: () => models().catch(noModels),
      conversation: (id) =>
        readConversation(daemon, id, {
          messages: Math.max(settings.exchanges, settings.startAfter),
          isOurs: resuming.host.isOurs,
          absences: absences.of(id),
        }),
      onChange: cards.show,
      onRecap: (id, recap) => {
        retention.watch()
        const { kind, version } = contract.RECAP_ROW
        daemon.addRow(id, { kind, version, data: { text: recapLine(recap) } })
      },
    },
  })

  const ready = daemon.settings(contract.recapSettings, (values) => {
    const reading = values ? readRecapSettings(values) : { settings: UNREAD, problems: [] }
    reading.problems.forEach(log)
    settings = reading.settings
    cards.reload()
  })

  resuming.listen({
    changed: absences.changed,
    turnEnded: (id, end) =>
      detach(ready.then(() => recapper.turnEnded(id, end.id, end.ending.kind))),
  })
  daemon.on('agent.turn.before', (id) => ready.then(() => recapper.turnStarted(id)))
  const retention = keepPruned(daemon, recapper, store, cards.reload)

  daemon.stream(contract.watchRecaps, (stream) =>
    detach(Promise.all([ready, daemon.connected]).then(() => cards.watch(stream))),
  )
  daemon.answer(contract.generateRecap, ({ agentId }) => {
    detach(ready.then(() => recapper.generate(agentId)))
    return {}
  })
  daemon.answer(contract.earlierRecaps, async ({ agentId }) =>
    (await recapper.view(agentId)).history.slice(1).map(shown),
  )
  daemon.answer(contract.listModels, () => readCatalogue(paseo()))

  return {
    handedOver: absences.handedOver,
    latest: async (id) => (await recapper.view(id)).history[0],
    close: () => {
      retention.stop()
      return within(CLOSING_MS, recapper.stop())
    },
  }
}
