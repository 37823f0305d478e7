// Shows every agent's recaps on every connected app, and deletes those that have expired.
import { awayText, recapLine } from '../../../../core/public.ts'
import type { ModelOffer, Recap, RecapView } from '../../../../core/public.ts'
import { createKeyQueue, recapModelName } from '../../../../ports/host.ts'
import type { Store } from '../../../../ports/public.ts'
import { systemClock as clock } from '../../../node/index.ts'
import * as contract from '../../shared/recap.ts'
import { readAccount } from '../daemon/accounts.ts'
import type { Agent } from '../daemon/agent.ts'
import { detach, log } from '../daemon/calls.ts'
import { createFeed } from '../daemon/feed.ts'
import type { Plugin } from '../plugin.ts'
import type { Audience } from './conversation.ts'
import { readCatalogue } from './writers.ts'

interface Recaps {
  /** What can write a recap. If nothing can, the apps are told why. */
  readonly models: () => Promise<ModelOffer>
  readonly audience: (agent: string) => Audience
  readonly stop: () => void
}

const NO_CLI =
  'No CLI that can write recaps is installed and enabled, so they are local. ' +
  'Install claude, codex or opencode on the daemon’s machine, and log in.'

/** A daemon can run for months with no new recap, and the old ones must still expire. */
const PRUNE_EVERY_MS = 60 * 60_000

/** A recap's away note, with its times left as instants. */
const awayOf = (recap: Recap): contract.Timed | null =>
  // A recap's text has no line breaks of its own.
  awayText(recap, (at) => `\n${at}\n`)
    ?.split('\n')
    .map((part, index) => (index % 2 === 0 ? part : Number(part))) ?? null

const rowOf = (recap: Recap): { text: string; timed: contract.Timed } => {
  const text = recapLine(recap)
  const start = recap.away ? text.indexOf(recap.away) : -1
  const end = start + (recap.away?.length ?? 0)
  const timed =
    start < 0 ? [text] : [text.slice(0, start), ...(awayOf(recap) ?? []), text.slice(end)]
  return { text, timed }
}

const shown = (recap: Recap): contract.ShownRecap => {
  const { at, writer, summary, next } = recap
  return { at, writer: writer && recapModelName(writer), away: awayOf(recap), summary, next }
}

const cardOf = (
  agent: Agent | undefined,
  view: RecapView | undefined,
): contract.RecapCard | null => {
  if (!agent || !view) return null
  const [latest, ...earlier] = view.history
  return {
    agentId: agent.id,
    workspaceId: agent.workspaceId,
    latest: latest ? shown(latest) : null,
    earlier: earlier.length,
    status: view.status.kind,
    message: view.message,
    notes: view.notes,
    heldBack: view.heldBack && recapModelName(view.heldBack),
  }
}

export const serveRecaps = (
  { daemon, engine, settings, started }: Plugin,
  store: Store,
): Recaps => {
  const { paseo, roster } = daemon
  const views = new Map<string, RecapView>()
  const cards = createFeed((id) => cardOf(roster.get(id), views.get(id)))
  const asked = new Set<string>()
  const loading = createKeyQueue()
  let cancelPruning: (() => void) | undefined
  let isStopped = false

  const show = (id: string, view: RecapView): void => {
    if (roster.get(id)) views.set(id, view)
    cards.update(id)
  }
  // One by one, or a thousand agents would open a thousand files at once.
  const load = (id: string): void =>
    detach(loading('', async () => show(id, await engine.recaps.view(id))))
  const reload = (): void => [...views.keys()].forEach(load)

  const isArchived = async (id: string): Promise<boolean> =>
    daemon.isConnected() && !roster.get(id) && !(await roster.refresh(id))
  const prune = async (): Promise<void> => {
    await engine.recaps.prune(isArchived)
    reload()
    if ((await store.keys()).length > 0) pruneLater()
  }
  const pruneLater = (): void => {
    if (isStopped) return
    cancelPruning ??= clock.after(PRUNE_EVERY_MS, () => {
      cancelPruning = undefined
      detach(prune())
    })
  }
  detach(prune())
  detach(daemon.connected.then(prune))

  settings.listen(reload)
  roster.listen((id, agent, before) => {
    if (!agent) views.delete(id)
    else if (!before) load(id)
    if (agent?.workspaceId !== before?.workspaceId) cards.update(id)
  })
  engine.subscribe((event) => {
    if (event.kind === 'recap-changed') show(event.agent, event.view)
    if (event.kind !== 'recap') return
    daemon.addRow(event.agent, contract.RECAP_ROW, rowOf(event.recap))
    pruneLater()
  })

  daemon.stream(contract.watchRecaps, (stream) => {
    const loaded = Promise.all([settings.ready, daemon.connected]).then(loading.drained)
    detach(loaded.then(() => cards.watch(stream)))
  })
  daemon.answer(contract.generateRecap, ({ agentId }) => {
    asked.add(agentId)
    detach(started.then(() => engine.recaps.generate(agentId)).finally(() => asked.delete(agentId)))
    return {}
  })
  daemon.answer(contract.earlierRecaps, async ({ agentId }) =>
    (await engine.recaps.view(agentId)).history.slice(1).map(shown),
  )
  daemon.answer(contract.listModels, async () => {
    settings.refresh()
    return { ...(await readCatalogue(paseo())), machine: settings.machineRecap() }
  })

  return {
    audience: (id) => ({ isAsked: asked.has(id), hasApp: cards.isWatched() }),
    models: async () => {
      const catalogue = await readCatalogue(paseo()).catch(log)
      if (!catalogue) {
        cards.warn('Paseo’s config could not be read, so recaps are local. See the plugin’s log.')
        return { models: [] }
      }
      cards.warn(catalogue.nameable.length === 0 ? NO_CLI : null)
      const accounts: Record<string, string> = {}
      for (const { provider } of catalogue.nameable)
        accounts[provider] ??= await readAccount(daemon, provider)
      return { ...catalogue, accounts }
    },
    stop: () => {
      isStopped = true
      cancelPruning?.()
    },
  }
}
