// Tells the engine what the mod hears, and keeps clear of Claude Code's own wait.
import { endingOf, turnEndOf } from '../../../core/public.ts'
import type { Look, Turn, TurnEnd, Usage } from '../../../core/public.ts'
import { autoresumeReply, causeOf, createKeyQueue } from '../../../ports/host.ts'
import { PAUSED_SUBAGENT } from '../../agent-cli/index.ts'
import { systemClock as clock } from '../../node/index.ts'
import type { Helper, Mod, Snapshot } from '../link.ts'
import { isOwnState } from './background.ts'
import { openEngine } from './engine.ts'
import { createRouter, usageIn } from './route.ts'
import { endOfTurn, lastTurn, polled } from './transcript.ts'

/** A limit's menu that opens this soon after the stop was opened by Claude Code, not by the user. */
const MENU_MS = 2000

/** How many of the latest notices are remembered. */
const KEPT = 20

const STATUS = { busy: 'running', waiting: 'awaiting-user', idle: 'idle' } as const

const LEFT_TO_CLAUDE = 'autoresume · Claude Code is waiting by itself · Escape cancels that'
const WAIT_MOVED = '◦ the wait has moved here with the session · /autoresume cancel ends it'
const OTHER_CHOICES = '/autoresume cancel ends the wait · /rate-limit-options shows other choices'

/** What is known of the latest turn. A new turn replaces it, which ends any work on the old. */
interface Current {
  readonly startedAt: number
  notices: readonly string[]
  isRunning?: boolean
  /** A guard ended it between tool calls. */
  isPaused?: boolean
  /** Claude Code is waiting to continue it. */
  isLeftToClaude?: boolean
  /** The user has cancelled that wait, which counts for ours too. */
  isCancelled?: boolean
  /** Until when a menu is ours to replace. */
  menuUntil?: number
  /** Claude Code's figures after a request that failed. Unless by a limit, they are an earlier reply's. */
  afterFailure?: Usage | null
  /** The number of prompts at its end. */
  prompts?: number
}

const interrupted = (endedAt: number): Turn => ({
  items: [],
  outcome: { kind: 'cancelled' },
  endedAt,
  zone: clock.zone(),
})

export interface Session extends Helper {
  /** Gives up any wait, so that other processes stop counting on it. */
  readonly close: () => Promise<void>
}

export const openSession = async (mod: Mod): Promise<Session> => {
  let latest = await mod.snapshot()
  const { id: ownId } = latest
  const found = await mod.load()
  const saved = found && (await isOwnState(found, latest)) ? found : null
  const agent = saved?.agent ?? ownId
  const queue = createKeyQueue()
  const routeOf = createRouter()
  let current: Current = { startedAt: 0, notices: [] }
  /** When we last sent a prompt. Zero again once the user writes, or the work stops anew. */
  let sentAt = 0

  /** The last turn, which a session that was moved here may so far have only in its old file. */
  const lastKnown = async ({ transcript }: Snapshot): ReturnType<typeof lastTurn> =>
    (await lastTurn(transcript, current.notices)) ?? (saved && lastTurn(saved.transcript))

  const look = async (end: TurnEnd): Promise<Look> => {
    const last = await lastKnown(await mod.snapshot())
    const { id, status, prompts } = await mod.snapshot()
    if (id !== ownId || !last) return { status: 'archived', since: 'nothing' }
    const hasMoved = last.turn.endedAt > end.at || prompts < (current.prompts ?? 0)
    const by = sentAt > end.at ? 'resume' : 'other'
    return { status: STATUS[status], since: hasMoved ? by : 'nothing' }
  }

  const send = (text: string): Promise<void> => {
    sentAt = clock.now()
    return mod.submit(text)
  }

  const { engine, settings, close } = await openEngine(mod, {
    agent,
    saved,
    look,
    send,
    latest: () => latest,
  })

  /** Events are taken one at a time, though each may have to read a file. */
  const inOrder = <A>(job: (session: Snapshot) => Promise<A>): Promise<A> =>
    queue(agent, async () => job((latest = await mod.snapshot())))

  const report = async (session: Snapshot, turn: Turn): Promise<void> => {
    current.isLeftToClaude = turn.retryAt !== undefined
    if (current.isLeftToClaude || turn.outcome.kind === 'failed') sentAt = 0
    const route = await routeOf(session)
    if (causeOf(endingOf(turn)) === 'limit') await engine.sawUsage(route, current.afterFailure)
    current.afterFailure = null
    await engine.turnEnded(agent, String(turn.endedAt), route, turn)
  }

  /** The last turn, to be offered to the user. Each offer has an id, and so claims, of its own. */
  const lastFound = async (session: Snapshot) => {
    const last = await lastKnown(session)
    const id = `found:${clock.now()}`
    return last && { id, route: await routeOf(session), turn: last.turn }
  }

  const offer = async (session: Snapshot): Promise<void> => {
    const last = await lastFound(session)
    if (last) await engine.turnFound(agent, turnEndOf(last.id, last.route, last.turn))
  }

  /** Claude Code's own wait has ended without continuing, and not at the user's word. */
  const takeOver = async (session: Snapshot): Promise<void> => {
    const last = await lastKnown(session)
    if (last && !last.waitCancelled) await report(session, { ...last.turn, retryAt: undefined })
  }

  const obstacle = (): string | null => {
    if (current.isRunning) return 'autoresume · Claude Code is already working'
    return current.isLeftToClaude ? 'autoresume · nothing changed' : null
  }

  /** The session is busy until the command has returned. */
  const continueSoon = (): Promise<string> => {
    void polled(mod.snapshot, ({ status }) => status === 'idle').then(() =>
      engine.act(agent, 'continue'),
    )
    return Promise.resolve('autoresume · continuing')
  }

  if (saved && saved.session !== ownId)
    void inOrder(async (session) => {
      const { standing } = await engine.view(agent)
      // A move drops Claude Code's own wait.
      if (standing && 'retryAt' in standing.end.ending) await takeOver(session)
      if ((await engine.view(agent)).wait) mod.log(WAIT_MOVED)
    })

  return {
    userWrote: (text, at) => {
      sentAt = 0
      return inOrder(() => engine.userWrote(agent, text, at))
    },
    turnStarted: (at) => {
      current = { startedAt: at, notices: [], isRunning: true }
      return inOrder(() => engine.turnStarted(agent, 'other', at))
    },
    asking: (isAsking) => {
      if (current.isRunning) engine.asking(agent, isAsking)
    },
    mayGoOn: (step) =>
      inOrder(async (session) => {
        current.isPaused = await engine.mustPause(agent, step, await routeOf(session))
        return !current.isPaused
      }),
    inPlaceOfRequest: () =>
      inOrder(async (session) =>
        (await engine.isHeldBack(agent, await routeOf(session))) ? PAUSED_SUBAGENT : null,
      ),
    requestEnded: (request) =>
      inOrder(async (session) => {
        current.afterFailure = request.replied ? null : usageIn(request)
        if (!request.replied) return
        const route = await routeOf(session)
        await engine.sawUsage(route, usageIn(request))
        if (request.isMain) await engine.replied(agent, route)
      }),
    turnEnded: (reason, at) => {
      const turn = Object.assign(current, { isRunning: false, menuUntil: at + MENU_MS })
      return inOrder(async (session) => {
        turn.prompts = session.prompts
        if (turn.isPaused || turn !== current) return
        if (reason === 'aborted') return report(session, interrupted(at))
        const last = await endOfTurn(session.transcript, turn, () => turn !== current)
        if (turn !== current) return
        if (last) await (last.waitCancelled ? offer(session) : report(session, last.turn))
        else if (reason === 'error')
          mod.log(
            '■ not resumed · Claude Code did not record why this turn failed · /autoresume now continues',
          )
      })
    },
    noticed: (text) => {
      const turn = current
      turn.notices = [...turn.notices.slice(-KEPT), text]
      return inOrder(async (session) => {
        const last = turn.isRunning === false && (await lastTurn(session.transcript, turn.notices))
        if (!last || turn !== current || last.waitCancelled === (turn.isCancelled ?? false)) return
        turn.isCancelled = last.waitCancelled
        if (!turn.isCancelled) return
        turn.isLeftToClaude = false
        await engine.act(agent, 'cancel')
        await offer(session)
      })
    },
    ownWaitFailed: () =>
      inOrder(async (session) => (current.isLeftToClaude ? takeOver(session) : undefined)),
    hasResumed: () => Promise.resolve(sentAt > 0),
    inPlaceOfMenu: (at) => {
      const isAutomatic = at < (current.menuUntil ?? 0)
      current.menuUntil = 0
      return inOrder(async () =>
        isAutomatic && (await engine.view(agent)).wait ? OTHER_CHOICES : null,
      )
    },
    autoresume: (typed) =>
      inOrder(async (session) => {
        const reply = await autoresumeReply(typed, {
          ...{ engine, agent, clock, obstacle, settings: settings(), now: continueSoon },
          route: () => routeOf(session),
          lastTurn: () => lastFound(session),
        })
        return [reply, current.isLeftToClaude && LEFT_TO_CLAUDE].filter(Boolean).join('\n')
      }),
    close: () => {
      current = { startedAt: 0, notices: [] }
      return close()
    },
  }
}
