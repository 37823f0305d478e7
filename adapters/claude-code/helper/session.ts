// Tells the engine what the mod hears, and keeps clear of Claude Code's own wait.
import { turnEndOf, type Item, type Look, type Turn, type TurnEnd } from '../../../core/public.ts'
import { autoresumeReply, createKeyQueue, resumeFormat } from '../../../ports/host.ts'
import { listAgents } from '../../../ports/public.ts'
import { sharedFolder, systemClock as clock } from '../../node/index.ts'
import type { Helper, Mod, Snapshot } from '../link.ts'
import { openEngine } from './engine.ts'
import { movedTo, onGrowth, openMoves } from './move.ts'
import { createRouter, usageIn } from './route.ts'
import { endOfTurn, lastTurn, polled } from './transcript.ts'

/** A limit's menu that opens this soon after the stop was opened by Claude Code, not by the user. */
const MENU_MS = 2000

/** How many of the latest requests and notices are remembered. */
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
  const agent = latest.id
  const queue = createKeyQueue()
  const routeOf = createRouter()
  let current: Current = { startedAt: 0, notices: [] }
  let requests: readonly Item[] = []
  /** When we last sent a prompt. Zero again once the user writes, or the work stops anew. */
  let sentAt = 0
  const moves = openMoves((problem) => mod.log(problem))
  /** How the conversation came here, if it did from another process. */
  let arrival = await moves.peek(agent)
  let hasLeft = false

  /** The last turn, which a session that was moved here may so far have only in its old file. */
  const lastKnown = async ({ transcript }: Snapshot): ReturnType<typeof lastTurn> =>
    (await lastTurn(transcript)) ?? (arrival ? lastTurn(arrival.transcript) : null)

  const look = async (_: string, end: TurnEnd): Promise<Look> => {
    const session = await mod.snapshot()
    const last = await lastKnown(session)
    // The wait is about to follow the conversation, and must neither end nor be kept here.
    if (await movedTo(session.transcript)) return { status: 'running', since: 'nothing' }
    const { id, status, prompts } = await mod.snapshot()
    if (id !== agent || !last) return { status: 'archived', since: 'nothing' }
    const hasMoved = last.turn.endedAt > end.at || prompts < (current.prompts ?? 0)
    const by = sentAt > end.at ? 'resume' : 'other'
    return { status: STATUS[status], since: hasMoved ? by : 'nothing' }
  }

  const send = (text: string): Promise<void> => {
    sentAt = clock.now()
    return mod.submit(text)
  }

  const { engine, settings, restore } = await openEngine(mod, {
    look,
    send,
    describe: () => ({ cwd: latest.cwd, items: requests, earlier: arrival ? [arrival.from] : [] }),
  })

  /** Events are taken one at a time, though each may have to read a file. */
  const inOrder = <A>(job: (session: Snapshot) => Promise<A>): Promise<A> =>
    queue(agent, async () => job((latest = await mod.snapshot())))

  const report = async (session: Snapshot, turn: Turn): Promise<void> => {
    current.isLeftToClaude = turn.retryAt !== undefined
    if (current.isLeftToClaude || turn.outcome.kind === 'failed') sentAt = 0
    await engine.turnEnded(agent, String(turn.endedAt), await routeOf(session), turn)
  }

  /** Offers a turn to the user, and arms nothing. */
  const offer = async (session: Snapshot, turn: Turn): Promise<void> => {
    const stop = { ...turn, retryAt: undefined }
    await engine.turnFound(agent, turnEndOf(`found:${turn.endedAt}`, await routeOf(session), stop))
  }

  const obstacle = async (session: Snapshot): Promise<string | null> => {
    if (current.isRunning) return 'autoresume · Claude Code is already working'
    if (current.isLeftToClaude) return 'autoresume · not changed'
    const last = (await engine.view(agent)).standing ? null : await lastKnown(session)
    if (last) await offer(session, last.turn)
    return (await engine.view(agent)).standing ? null : 'autoresume · nothing to resume'
  }

  /** The session is busy until the command has returned. */
  const continueSoon = (): Promise<string> => {
    void polled(mod.snapshot, ({ status }) => status === 'idle').then(() =>
      engine.act(agent, 'continue'),
    )
    return Promise.resolve('autoresume · continuing')
  }

  /** Sends the state after a conversation that has moved. It works with Claude Code gone, too. */
  const followMove = async (): Promise<void> => {
    const { transcript } = latest
    const to = !hasLeft && (await movedTo(transcript))
    if (!to) return
    hasLeft = true
    // Claude Code drops its own wait in a move.
    const last = current.isLeftToClaude && (await lastTurn(transcript))
    if (last) await report(latest, { ...last.turn, retryAt: undefined })
    const task = (await listAgents(sharedFolder())).find(({ id }) => id === agent)?.task ?? ''
    const state = resumeFormat.write({ ...(await engine.view(agent)).state, agent: to })
    await engine.archived(agent)
    await moves.save(to, { from: agent, transcript, task, state })
  }
  onGrowth(
    () => latest.transcript,
    () => queue(agent, followMove),
  )

  return {
    forked: () =>
      inOrder(async (session) => {
        const move = await polled(() => moves.peek(agent), Boolean)
        if (!move?.state) return
        arrival = { ...move, state: null }
        await moves.save(agent, arrival)
        requests = [{ kind: 'user', text: move.task }]
        current.prompts = session.prompts
        await restore(agent, move.state)
        if ((await engine.view(agent)).wait) mod.log(WAIT_MOVED)
      }),
    userWrote: (text, at) => {
      sentAt = 0
      requests = [...requests.slice(-KEPT), { kind: 'user', text }]
      return inOrder(() => engine.turnStarted(agent, 'user', at))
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
        const hold = await engine.betweenTools(agent, step, await routeOf(session))
        current.isPaused = hold !== null
        void hold?.resumed
          .then((prompt) => (prompt === null ? undefined : send(prompt)))
          .catch((error: unknown) => mod.log(`■ not resumed · ${String(error)}`))
        return hold === null
      }),
    requestEnded: (replied, limits) =>
      inOrder(async (session) => {
        const [route, usage] = [await routeOf(session), usageIn(limits, replied)]
        if (usage && !current.isPaused)
          await engine.quota.learn([{ kind: 'usage', route, at: clock.now(), ...usage }])
        if (replied) await engine.replied(agent, route)
      }),
    turnEnded: (reason, at) => {
      const turn = Object.assign(current, { isRunning: false, menuUntil: at + MENU_MS })
      return inOrder(async (session) => {
        turn.prompts = session.prompts
        if (turn.isPaused || turn !== current) return
        if (reason === 'aborted') return report(session, interrupted(at))
        const last = await endOfTurn(session.transcript, turn, () => turn !== current)
        if (turn !== current) return
        if (last) await (last.waitCancelled ? offer : report)(session, last.turn)
        else if (reason === 'error') mod.log('■ not resumed · the transcript lacks this turn')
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
        await offer(session, last.turn)
      })
    },
    ownWaitFailed: () =>
      inOrder(async (session) => {
        const last = current.isLeftToClaude && (await lastTurn(session.transcript, current.notices))
        if (last && !last.waitCancelled) await report(session, { ...last.turn, retryAt: undefined })
      }),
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
          ...{ engine, agent, clock, settings: settings(), now: continueSoon },
          route: () => routeOf(session),
          obstacle: () => obstacle(session),
        })
        return [reply, current.isLeftToClaude && LEFT_TO_CLAUDE].filter(Boolean).join('\n')
      }),
    close: async () => {
      if (await movedTo(latest.transcript)) await queue(agent, followMove)
      current = { startedAt: 0, notices: [] }
      await engine.act(agent, 'cancel')
      await engine.close()
    },
  }
}
