// Joins one pi session to the resumer.
import {
  modelNamed,
  pendingWait,
  plainLine,
  readAutoresume,
  redact,
  statusLine,
} from '../../../core/index.ts'
import type { AgentEvent, ResumeState, TurnEnd, Wording } from '../../../core/index.ts'
import { createResumer } from '../../../ports/index.ts'
import { systemClock as clock } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { Boundary, Command, Context, Events, Model } from '../pi.ts'
import { lastError, lastTurnEnd } from '../session/branch.ts'
import { entriesForThisProcess, forOtherProcesses } from '../session/leaving.ts'
import { say } from '../session/lines.ts'
import { runsElsewhere } from '../session/running.ts'
import type { Session } from '../session/session.ts'
import { autoresumeCommand } from './command.ts'
import { guardCountdown } from './countdown.ts'
import { displayOf, footerOf } from './display.ts'
import { createHold } from './hold.ts'
import { claimsFor, hostOf } from './host.ts'
import { fleetOf, modelsOf } from './models.ts'

export interface Resuming {
  readonly problems: readonly string[]
  /** Judges the branch as it stands. */
  readonly find: () => Promise<ResumeState>
  /** pi tells nobody of a model that was named on its command line. */
  readonly launched: () => Promise<unknown>
  /** The user has just come to this session. */
  readonly opened: () => Promise<void>
  readonly spoke: () => Promise<unknown>
  readonly progressed: () => Promise<unknown>
  readonly ended: (end: TurnEnd) => Promise<ResumeState>
  /** Like `ended`, but keeps pi's run open if a wait follows. */
  readonly holdFor: (end: TurnEnd, boundary: Boundary) => Promise<Boundary | undefined>
  readonly beforeRequest: (running: Context) => Promise<void>
  readonly modelChosen: (model: Model) => Promise<void>
  readonly command: Command['handler']
  readonly stop: (reason: Events['session_shutdown']['reason']) => Promise<void>
}

export const resumingOf = (session: Session): Resuming => {
  const { pi, ctx, agent, journal, owner } = session
  const { sessionManager } = ctx
  const { settings: typed, problems } = readAutoresume(pi.getSettings())
  // A script should fail at once on a fault with no end in sight, not hang for hours.
  const patience = ctx.hasUI ? { maxHold: null } : { retryFaults: false }
  const names = {
    maxHold: 'autoresume.maxHold',
    maxResumes: 'autoresume.maxResumes',
    continue: ctx.hasUI ? '/autoresume now' : 'pi -p -c "/autoresume now"',
  }
  const settings = { ...typed, ...patience, names, automatic: !owner }
  const wording = (): Wording => ({ now: clock.now(), zone: clock.zone(), settings })
  const footer = footerOf(ctx, wording)
  const hold = createHold()
  const models = modelsOf(session, settings)
  let unguard: (() => void) | undefined

  const show = (state: ResumeState): void => {
    if (!pendingWait(state)) unguard?.()
    if (ctx.hasUI) footer(pendingWait(state))
    else if (hold.active() && ['idle', 'offered'].includes(state.phase.kind)) {
      // pi will report only the abort.
      say(ctx, redact(plainLine(lastError(sessionManager))))
      hold.end('abort')
    }
  }

  const resumer = createResumer({
    clock,
    settings: () => settings,
    store: journal.store(ENTRY.state, () => entriesForThisProcess(sessionManager)),
    claim: claimsFor(sessionManager),
    host: hostOf(session, hold, models),
    display: displayOf(ctx, journal, show),
  })

  const state = (): Promise<ResumeState> => resumer.stateOf(agent)
  const tell = (event: AgentEvent): Promise<ResumeState> => resumer.tell(agent, event)
  const ask = (event: AgentEvent): Promise<ResumeState> => journal.insist(() => tell(event))
  const ended = async (end: TurnEnd): Promise<ResumeState> =>
    tell({ kind: 'ended', end, relief: await models.reliefFor(end, (await state()).counts) })
  const find = (anyStop = false): Promise<ResumeState> =>
    runsElsewhere(sessionManager)
      ? state()
      : tell({ kind: 'found', end: lastTurnEnd(ctx), anyStop })

  const unusable = settings.fallback
    .filter((name) => !modelNamed(fleetOf(ctx), name))
    .map((name) => `autoresume.fallback: ${plainLine(name)} is not a model with credentials`)

  return {
    problems: [...problems, ...unusable],
    find,
    ended,
    launched: async () =>
      process.argv.some((arg) => /^--(model|provider)(=|$)/.test(arg)) && models.selected(),
    opened: async () => {
      unguard = guardCountdown(ctx, pendingWait(await state()), () => ask({ kind: 'cancel' }))
    },
    spoke: () => ask({ kind: 'spoke', at: clock.now() }),
    progressed: () =>
      Promise.all([tell({ kind: 'progressed', at: clock.now() }), models.progressed()]),
    holdFor: async (end, boundary) =>
      pendingWait(await ended(end)) ? hold.begin(boundary, end.id) : undefined,
    beforeRequest: async (running) => {
      await hold.wait(running)
      if (!running.signal?.aborted) await models.goHomeIfFree()
    },
    modelChosen: async ({ id }) => {
      if ((await models.selected()) && pendingWait(await state()))
        say(ctx, `autoresume · still waiting · /autoresume now continues on ${plainLine(id)}`)
    },
    command: autoresumeCommand({
      tell: ask,
      state,
      find,
      status: async () => statusLine(await state(), wording(), owner ?? undefined),
      enabled: settings.enabled,
      models,
    }),
    stop: async (reason) => {
      const quit = (): Promise<unknown> => tell({ kind: 'quit' })
      if (reason === 'quit') await quit()
      else if (reason !== 'reload') await forOtherProcesses(sessionManager, quit)
      unguard?.()
      await resumer.close()
      footer(null)
    },
  }
}
