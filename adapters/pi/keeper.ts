// Passes one session's events on to resuming and recaps.
import type { TurnEnd } from '../../core/index.ts'
import { ENTRY } from './names.ts'
import type { Command, Events, Handler } from './pi.ts'
import { recapsOf } from './recap/index.ts'
import { resumingOf } from './resume/index.ts'
import { endsOnTool, lastTurnEnd } from './session/branch.ts'
import { openJournal } from './session/journal.ts'
import { lineView, say } from './session/lines.ts'
import { isModelReply } from './session/messages.ts'
import { giveWay } from './session/rival.ts'
import type { Session } from './session/session.ts'

type Heard = Exclude<
  keyof Events,
  | 'after_provider_response'
  | 'provider_stream_event'
  | 'session_compact_failed'
  | `ui_prompt_${string}`
>

export type Keeper = { readonly [Name in Heard]: Handler<Name> } & {
  readonly autoresume: Command['handler']
  readonly recap: Command['handler']
  readonly lineView: typeof lineView
}

/** pi aborts the run and then shuts down, so an abort this recent was not the user's. */
const SHUTDOWN_MS = 250

/** Outlives each session, so that a bad setting is not reported again at every `/new`. */
let reported = ''

export const createKeeper = (given: Omit<Session, 'agent' | 'journal'>): Keeper => {
  const { pi, ctx, clues } = given
  const journal = openJournal(pi, ctx.sessionManager)
  const session = { ...given, journal, agent: ctx.sessionManager.getSessionId() }
  const resuming = resumingOf(session)
  const recaps = recapsOf(session)
  const settledEnd = (aborted: boolean): TurnEnd => lastTurnEnd(ctx, { ...clues(), aborted })
  let abortedAt = 0
  let typed = false

  return {
    session_start: async ({ reason }) => {
      const problems = [...resuming.problems, ...recaps.problems]
      const report = problems.map((problem) => `turnkeeper · ${problem}`).join('\n')
      if (report !== '' && (report !== reported || reason === 'reload')) say(ctx, report, 'warning')
      reported = report
      if (reason === 'startup') await resuming.launched()
      await resuming.find()
      if (reason !== 'reload') await resuming.opened()
    },
    session_tree: () => Promise.all([resuming.find(), recaps.branchChanged()]),
    session_shutdown: async ({ reason }) => {
      const cutOff = reason === 'quit' && Date.now() - abortedAt < SHUTDOWN_MS
      await Promise.all([resuming.stop(reason), recaps.stop()])
      if (cutOff) await journal.append(ENTRY.quit, null)
      await journal.flushed()
      if (cutOff && !ctx.hasUI) await giveWay(ctx.sessionManager)
    },

    // Another extension may yet handle the input, so the user has spoken only once it is a message.
    input: async ({ source }) => {
      typed = source !== 'extension'
      await journal.mend()
    },
    model_select: ({ model }) => resuming.modelChosen(model),

    agent_start: recaps.turnStarted,
    turn_start: (_, running) => resuming.beforeRequest(running),
    message_end: async ({ message }) => {
      const { role, stopReason } = message
      if (role === 'user' && typed) await resuming.spoke().then(journal.flushed)
      if (stopReason === 'toolUse' || (stopReason === 'stop' && isModelReply(message)))
        await resuming.progressed()
    },
    agent_before_settle: (boundary) =>
      ctx.hasUI || boundary.continue || ctx.hasPendingMessages()
        ? undefined
        : resuming.holdFor(settledEnd(false), boundary),
    agent_settled: async ({ aborted }) => {
      const end = settledEnd(aborted)
      recaps.turnEnded(end)
      await resuming.ended(end)
      if (!aborted && endsOnTool(ctx.sessionManager)) await journal.append(ENTRY.handedBack, null)
      await journal.flushed()
      abortedAt = aborted ? Date.now() : 0
    },

    autoresume: resuming.command,
    recap: recaps.command,
    lineView,
  }
}
