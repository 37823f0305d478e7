import { recapModelName, type Recap, type RecapView } from '../../../../core/index.ts'
import { mailboxes } from '../../../../ports/index.ts'
import type { RecapCard, ShownRecap } from '../../shared/recap.ts'
import type { Agent } from '../daemon/agent.ts'
import { detach } from '../daemon/calls.ts'
import { createFeed, type Feed } from '../daemon/feed.ts'
import type { Roster } from '../daemon/roster.ts'

/** A card for every agent that is not archived. */
export interface Cards extends Pick<Feed<RecapCard>, 'warn' | 'watch'> {
  readonly show: (id: string, view: RecapView) => void
  /** Looks at every agent's recaps again. */
  readonly reload: () => void
}

export const shown = ({ at, writer, away, summary, next }: Recap): ShownRecap => ({
  at,
  writer: writer && recapModelName(writer),
  away,
  summary,
  next,
})

const cardOf = (agent: Agent | undefined, view: RecapView | undefined): RecapCard | null => {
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

export const createCards = (roster: Roster, viewOf: (id: string) => Promise<RecapView>): Cards => {
  const views = new Map<string, RecapView>()
  const feed = createFeed((id) => cardOf(roster.get(id), views.get(id)))
  const inLine = mailboxes()

  const show: Cards['show'] = (id, view) => {
    if (roster.get(id)) views.set(id, view)
    feed.update(id)
  }

  // One by one, or a thousand agents would open a thousand files at once.
  const load = (id: string): void => detach(inLine('', async () => show(id, await viewOf(id))))

  roster.listen((id, agent, before) => {
    if (!agent) views.delete(id)
    else if (!before) load(id)
    if (agent?.workspaceId !== before?.workspaceId) feed.update(id)
  })
  return {
    show,
    warn: feed.warn,
    watch: (stream) => detach(inLine.drained().then(() => feed.watch(stream))),
    reload: () => [...views.keys()].forEach(load),
  }
}
