// Joins one pi session to the engine.
import { turnEndOf } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'
import { createTurnkeeper, type AgentView, type Turnkeeper } from '../../ports/public.ts'
import { createNotifier, readWorkspace, sharedFolder, systemClock as clock } from '../node/index.ts'
import { autoresume, recap, type Controls } from './command.ts'
import { createDisplay } from './display.ts'
import { watchSpending } from './guards.ts'
import { createHold, createPause } from './hold.ts'
import { createAgentHost, createClaims, describe, since } from './host.ts'
import { createModelHost, routeTo } from './models.ts'
import { ENTRY } from './names.ts'
import type { Command, CommandContext, Handler } from './pi.ts'
import { createRecapHost } from './recaps.ts'
import { endsOnTool, lastTurn, type Settled } from './session/branch.ts'
import { openJournal, type Session } from './session/journal.ts'
import { watchCommands } from './session/commands.ts'
import { say } from './session/lines.ts'
import { isPiModelReply, PiMessage } from '../agent-cli/index.ts'
import { watchRequests } from './session/requests.ts'
import { giveWay, markRunning, markSettled, runsElsewhere } from './session/rivals.ts'
import { readSettings } from './settings.ts'

/** What the entry passes on. The extension listens for all other events itself. */
export interface Extension {
  readonly sessionStarted: Handler<'session_start'>
  readonly input: Handler<'input'>
  readonly runStarted: Handler<'agent_start'>
  readonly shutDown: Handler<'session_shutdown'>
  readonly autoresume: Command['handler']
  readonly recap: Command['handler']
}

/** pi aborts the run and then shuts down, so an abort this recent was not the user's. */
const SHUTDOWN_MS = 250

/** Outlives each session, so that a bad setting is not reported again at every `/new`. */
let reported = ''

export const createExtension = (given: Omit<Session, 'agent' | 'journal'>): Extension => {
  const { pi, ctx } = given
  const { sessionManager } = ctx
  const agent = sessionManager.getSessionId()
  const journal = openJournal(pi, sessionManager)
  const session = { ...given, journal, agent }
  const { settings, problems } = readSettings(session)
  const display = createDisplay(session, settings.resume)
  const hold = createHold(session)
  const pause = createPause(session)
  const lastRequest = watchRequests(pi)
  const commands = watchCommands(ctx)
  let abortedAt = 0
  let typed = false
  let cancelling: NodeJS.Timeout | undefined

  const report = problems.map((problem) => `turnkeeper · ${problem}`).join('\n')
  if (report !== '' && report !== reported) say(ctx, report, 'warning')
  reported = report

  const openEngine = (): Turnkeeper => {
    const opened = createTurnkeeper({
      clock,
      settings: () => settings.resume,
      host: createAgentHost(session, () => hold.isActive() || pause.isActive()),
      workspace: () => readWorkspace(ctx.cwd),
      store: journal.store(ENTRY.state),
      claim: createClaims(sessionManager),
      shared: sharedFolder(),
      describe: () => describe(session),
      notify: createNotifier(),
      models: createModelHost(session),
      recaps: createRecapHost(session, settings.recap),
    })
    opened.subscribe(async (event) => {
      display.show(event)
      if (event.kind === 'recap') display.explain((await opened.recaps.view(agent)).notes)
    })
    return opened
  }
  let engine = openEngine()
  const guards = watchSpending(session, () => engine, pause, lastRequest)

  /** The branch's last turn, as the engine takes it. */
  const ended = async (settled?: Settled) => {
    const { id, provider, model, turn } = lastTurn(ctx, settled)
    return [id, await routeTo(ctx, provider, model), turn] as const
  }

  const find = async (anyStop = false): Promise<AgentView> => {
    const view = await engine.view(agent)
    if (runsElsewhere(sessionManager)) return view
    const known = view.standing?.end
    const isLast = known && since(sessionManager, known) === 'nothing'
    return engine.turnFound(agent, isLast ? known : turnEndOf(...(await ended())), anyStop)
  }

  const cancel = (turn?: string): Promise<unknown> =>
    journal.insist(() => engine.act(agent, 'cancel', turn))

  const controls = (ctx: CommandContext): Controls => {
    commands.take()
    const isPaused = pause.isActive
    return { ...session, ctx, engine, display, find, isPaused, settings: settings.resume }
  }

  pi.on('turn_start', async (_, running) => {
    await hold.wait(running)
    await guards.turnStarting(running)
    if (!running.signal?.aborted) await engine.requesting(agent)
  })

  pi.on('message_end', async ({ message }) => {
    if (!PiMessage.is(message)) return
    if (message.role === 'user' && typed)
      await journal.insist(() => engine.turnStarted(agent, 'user')).then(journal.flushed)
    if (message.role !== 'assistant') return
    const { provider = '', model = '', stopReason } = message
    const route = await routeTo(ctx, provider, model)
    guards.replied(route)
    void engine.sawUsage(route, lastRequest().usage)
    if (stopReason === 'toolUse' || (stopReason === 'stop' && isPiModelReply(message)))
      await engine.replied(agent, route)
  })

  const asking = (isAsking: boolean) => (): void => {
    if (!ctx.isIdle() && !pause.isActive()) engine.asking(agent, isAsking)
  }
  pi.on('ui_prompt_start', asking(true))
  pi.on('ui_prompt_end', asking(false))

  pi.on('agent_before_settle', async (boundary) => {
    if (ctx.hasUI || guards.endsAtPause() || boundary.continue || ctx.hasPendingMessages())
      return undefined
    const [id, route, turn] = await ended({ ...lastRequest(), aborted: false })
    return hold.begin(engine.holdTurn(agent, id, route, turn), boundary, id)
  })

  pi.on('agent_settled', async ({ aborted }) => {
    markSettled(sessionManager)
    const paused = guards.runSettled()
    if (!paused) await engine.turnEnded(agent, ...(await ended({ ...lastRequest(), aborted })))
    if (!aborted && endsOnTool(sessionManager)) await journal.append(ENTRY.handedBack, null)
    await journal.flushed()
    abortedAt = aborted ? Date.now() : 0
    // Escape ends the wait, and quitting keeps it.
    if (paused?.isAborted) cancelling = setTimeout(() => void cancel(paused.id), SHUTDOWN_MS)
  })

  pi.on('model_select', async ({ model }) => {
    if ((await engine.modelChanged(agent)) && (await engine.view(agent)).wait)
      say(ctx, `autoresume · still waiting · /autoresume now continues on ${plainLine(model.id)}`)
  })

  // Each branch has its own recaps, so the engine starts again from what this one has saved.
  pi.on('session_tree', async () => {
    await find()
    await engine.close()
    display.clear()
    engine = openEngine()
    await engine.start()
  })

  return {
    sessionStarted: async ({ reason }) => {
      // pi tells nobody of a model that was named on its command line.
      if (reason === 'startup' && process.argv.some((arg) => /^--(model|provider)(=|$)/.test(arg)))
        await engine.modelChanged(agent)
      const { wait } = await find()
      await engine.start()
      if (reason !== 'reload') display.offerToCancel(wait, cancel)
    },
    // Another extension may yet handle the input, so the user has spoken only once it is a message.
    input: async ({ source }) => {
      typed = source !== 'extension'
      guards.heard(typed)
      if (typed) commands.take()
      await journal.mend()
    },
    runStarted: () => {
      guards.runStarted()
      markRunning(sessionManager)
      void engine.turnStarted(agent, commands.take() ? 'user' : 'other')
    },
    shutDown: async ({ reason }) => {
      clearTimeout(cancelling)
      commands.close()
      const cutOff = reason === 'quit' && Date.now() - abortedAt < SHUTDOWN_MS
      if (reason === 'reload') reported = ''
      else if (reason === 'quit') await engine.quitting(agent)
      else await journal.forOtherProcesses(() => engine.quitting(agent))
      await engine.close()
      display.clear()
      if (cutOff) await journal.append(ENTRY.quit, null)
      await journal.flushed()
      if (cutOff && !ctx.hasUI) await giveWay(sessionManager)
    },
    autoresume: (args, ctx) => autoresume(controls(ctx), args),
    recap: (args, ctx) => recap(controls(ctx), args),
  }
}
