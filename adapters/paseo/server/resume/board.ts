// Keeps every connected app's list of stopped agents current, and adds notices to their timelines.
import type { GuardSituation, Notice, TurnEnd } from '../../../../core/public.ts'
import { noticeSentence, type Sentence } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { NOTICE_ROW, watchBoard } from '../../shared/resume.ts'
import { detach, log } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { createFeed } from '../daemon/feed.ts'
import type { Plugin } from '../plugin.ts'
import { cardOf, type Known } from './cards.ts'
import type { LastTurn } from './verdicts.ts'

export interface Board {
  /** Tells the user of a problem. `agent` is empty if it concerns no one agent. */
  readonly warn: (agent: string, problem: string) => void
  /** Lists a last turn that is no news, so nothing is pushed. */
  readonly show: (agent: string, last: LastTurn) => void
  readonly ended: (agent: string, last: LastTurn) => void
  readonly retrying: (agent: string, limit: TurnEnd | null) => void
}

/** Adds a muted row to an agent's timeline. */
export const say = (daemon: Daemon, agent: string, data: Sentence): void =>
  daemon.addRow(agent, NOTICE_ROW, data)

export const serveBoard = (
  { daemon, engine, settings, started }: Plugin,
  onEnded: Board['ended'],
): Board => {
  const { roster } = daemon
  const known = new Map<string, Known>()
  /** The rows that describe each agent's current wait. */
  const waitRows = new Map<string, readonly string[]>()
  const situation = (): GuardSituation => {
    const resume = settings.resume()
    // Asking for the zone is slow, and only quiet hours need it.
    const zone = resume.quietHours ? clock.zone() : 'UTC'
    return { settings: resume, now: clock.now(), zone, ledger: engine.quota.ledger() }
  }
  const feed = createFeed((id) => {
    const agent = roster.get(id)
    return agent ? cardOf(agent, known.get(id) ?? {}, situation()) : null
  })
  const note = (id: string, news: Known): void => {
    known.set(id, { ...known.get(id), ...news })
    feed.update(id)
  }
  roster.listen((id, agent) => {
    if (!agent) for (const each of [known, waitRows]) each.delete(id)
    feed.update(id)
  })
  settings.listen(() => feed.warn(settings.problem()))

  const warn: Board['warn'] = (agent, problem) => {
    log(agent ? `${agent}: ${problem}` : problem)
    feed.warn(problem)
    if (agent) say(daemon, agent, { text: `turnkeeper: ${problem}`, at: null })
  }

  const tell = (agent: string, notice: Notice): void => {
    const sentence = noticeSentence(notice, settings.resume())
    if (notice.kind === 'waiting' || notice.kind === 'held') {
      // Each turn that nobody typed meets the same limit, and renews the same wait.
      const [row, rows] = [JSON.stringify(sentence), waitRows.get(agent) ?? []]
      if (rows.includes(row)) return
      waitRows.set(agent, notice.kind === 'held' ? [...rows, row] : [row])
    } else {
      waitRows.delete(agent)
      // Rows do not outlive the daemon, and an archived agent gets none.
      log(`${agent}: ${sentence.text}`)
    }
    say(daemon, agent, sentence)
  }

  engine.subscribe((event) => {
    const { agent } = event
    if (event.kind === 'problem') warn(agent, event.text)
    if (event.kind === 'changed') note(agent, { state: event.view.state })
    if (event.kind === 'notice' && event.notice.kind !== 'offered') tell(agent, event.notice)
  })

  daemon.stream(watchBoard, (stream) => {
    settings.refresh()
    detach(Promise.all([started, daemon.connected]).then(() => feed.watch(stream)))
  })
  return {
    warn,
    retrying: (id, retrying) => note(id, { retrying }),
    show: (id, last) => note(id, { last }),
    ended: (id, last) => {
      note(id, { last })
      onEnded(id, last)
    },
  }
}
