// Joins one pi session to the resumer.
import { pendingWait, plainLine, readAutoresume, statusLine } from '../../core/index.ts'
import type { AgentEvent, ResumeState, TurnEnd, Wording } from '../../core/index.ts'
import { createResumer } from '../../ports/index.ts'
import { systemClock as clock } from '../node/index.ts'
import type { Clues } from './entry/clues.ts'
import { ENTRY } from './names.ts'
import type { Command, Context, Events, Handler, Pi } from './pi.ts'
import { autoresumeCommand } from './resume/command.ts'
import { displayOf, footerOf, NOW_HINT } from './resume/display.ts'
import { createHold } from './resume/hold.ts'
import { claimsFor, hostOf } from './resume/host.ts'
import { lastError, lastTurnEnd } from './session/branch.ts'
import { openJournal } from './session/journal.ts'
import { lineView, say } from './session/lines.ts'
import { giveWay } from './session/rival.ts'
import { runsElsewhere } from './session/running.ts'

type Heard = Exclude<
  keyof Events,
  'agent_start' | 'after_provider_response' | 'provider_stream_event' | 'session_compact_failed'
>

export type Keeper = { readonly [Name in Heard]: Handler<Name> } & {
  readonly autoresume: Command['handler']
  readonly lineView: typeof lineView
}

export interface Surroundings {
  readonly pi: Pi
  readonly ctx: Context
  readonly clues: () => Clues
  readonly owner: string | null
}

/** pi aborts the run and then shuts down, so an abort this recent was not the user's. */
const SHUTDOWN_MS = 250

/** Outlives each session, so that a bad setting is not reported again at every `/new`. */
let reported = ''

export const createKeeper = ({ pi, ctx, clues, owner }: Surroundings): Keeper => {
  const session = ctx.sessionManager
  const agent = session.getSessionId()
  const { settings: typed, problems } = readAutoresume(pi.getSettings())
  const settings = { ...typed, automatic: !owner, maxHold: ctx.hasUI ? null : typed.maxHold }
  const wording = (): Wording => ({ now: clock.now(), zone: clock.zone(), settings })

  const journal = openJournal(pi, session)
  const footer = footerOf(ctx, wording)
  const hold = createHold()
  const resumer = createResumer({
    clock,
    settings: () => settings,
    store: journal.store(ENTRY.state),
    claim: claimsFor(session),
    host: hostOf(pi, ctx, hold),
    display: displayOf(ctx, journal, (wait) => {
      if (ctx.hasUI) footer(wait)
      else if (wait === null && hold.active()) {
        // pi will report only the abort.
        say(ctx, plainLine(lastError(session)))
        hold.end('abort')
      }
    }),
  })

  const state = (): Promise<ResumeState> => resumer.stateOf(agent)
  const tell = async (event: AgentEvent): Promise<ResumeState> => {
    const after = await resumer.tell(agent, event)
    await journal.flushed()
    return after
  }
  const settledEnd = (aborted: boolean): TurnEnd => lastTurnEnd(ctx, { ...clues(), aborted })
  const ask = (event: AgentEvent): Promise<ResumeState> => journal.insist(() => tell(event))
  const find = (): Promise<ResumeState> =>
    runsElsewhere(session) ? state() : tell({ kind: 'found', end: lastTurnEnd(ctx) })
  let abortedAt = 0

  return {
    session_start: async ({ reason }) => {
      const report = problems.map((problem) => `autoresume · ${problem}`).join('\n')
      if (report !== '' && (report !== reported || reason === 'reload')) say(ctx, report, 'warning')
      reported = report
      await find()
    },
    session_tree: find,
    session_shutdown: async ({ reason }) => {
      if (reason === 'quit') await tell({ kind: 'quit' })
      await resumer.close()
      footer(null)
      await journal.flushed()
      if (reason !== 'quit' || clock.now() - abortedAt > SHUTDOWN_MS) return
      await journal.append(ENTRY.quit, null)
      if (!ctx.hasUI) await giveWay(session)
    },

    input: async ({ source }) => {
      if (source !== 'extension') await ask({ kind: 'spoke', at: clock.now() })
    },
    // A final reply can itself be a limit notice, so it is judged when pi settles.
    message_end: async ({ message }) => {
      if (message.stopReason === 'toolUse') await tell({ kind: 'progressed', at: clock.now() })
    },
    model_select: async ({ model }) => {
      if (pendingWait(await state()))
        say(ctx, `autoresume · still waiting · ${NOW_HINT} on ${plainLine(model.id)}`)
    },

    agent_before_settle: async (boundary) => {
      if (ctx.hasUI || boundary.continue || ctx.hasPendingMessages()) return undefined
      const end = settledEnd(false)
      const waits = pendingWait(await resumer.tell(agent, { kind: 'ended', end })) !== null
      return waits ? hold.begin(boundary, end.id) : undefined
    },
    turn_start: (_, running) => hold.wait(running),
    agent_settled: async ({ aborted }) => {
      await tell({ kind: 'ended', end: settledEnd(aborted) })
      abortedAt = aborted ? clock.now() : 0
    },

    autoresume: autoresumeCommand({
      tell: ask,
      state,
      find,
      status: async () => statusLine(await state(), wording(), owner ?? undefined),
      enabled: settings.enabled,
    }),
    lineView,
  }
}
