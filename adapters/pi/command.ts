// `/recap`, and what pi adds to `/autoresume`: when a session can go on, and on which model.
import { setTimeout as sleep } from 'node:timers/promises'
import { endingOf, type ResumeSettings } from '../../core/public.ts'
import { autoresumeReply, plainLine, recapReply, type RecapCommandHost } from '../../ports/host.ts'
import type { ActionResult, AgentView, Turnkeeper, UserAction } from '../../ports/public.ts'
import { systemClock as clock } from '../node/index.ts'
import { recapText, type Display } from './display.ts'
import { isSubscription, routeTo, servingModel } from './models.ts'
import { nameOf } from './names.ts'
import type { CommandContext } from './pi.ts'
import { lastTurn } from './session/branch.ts'
import { say } from './session/lines.ts'
import { runsElsewhere } from './session/rivals.ts'
import type { Session } from './session/journal.ts'

/** This session, as the commands need it. */
export interface Controls extends Session {
  readonly ctx: CommandContext
  readonly engine: Turnkeeper
  readonly settings: ResumeSettings
  readonly display: Display
  /** A guard holds the run between two tool calls. */
  readonly isPaused: () => boolean
  /** Judges the branch afresh. */
  readonly find: (anyStop: boolean) => Promise<AgentView>
}

/** Resolves to its reply, if it has one. */
type Subcommand = (controls: Controls, rest: string) => Promise<string | null>

/** A send that takes longer than this is held up, and the user gets the editor back. */
const SEND_MS = 2000

const act = ({ engine, agent, journal }: Controls, action: UserAction): Promise<ActionResult> =>
  journal.insist(() => engine.act(agent, action))

const obstacle = async (controls: Controls, anyStop: boolean): Promise<string | null> => {
  const { ctx, engine, agent, journal, find } = controls
  if (!ctx.isIdle() && !controls.isPaused()) return 'autoresume · pi is already working'
  if (runsElsewhere(ctx.sessionManager)) return 'autoresume · another pi is working on this session'
  if ((await engine.view(agent)).standing ?? (await find(anyStop)).standing) return null
  // Our last message may never have got in, as on a disk that filled just then.
  if (endingOf(lastTurn(ctx).turn).kind !== 'finished')
    await journal.insist(() => engine.turnStarted(agent, 'user'))
  return (await find(anyStop)).standing ? null : 'autoresume · nothing to resume'
}

const goOn = async (controls: Controls): Promise<string | null> => {
  const sent = act(controls, 'continue').then(() => null)
  if (controls.ctx.hasUI)
    return Promise.race([sent, sleep(SEND_MS, 'autoresume · continuing as soon as pi is free')])
  // Print mode exits when the command returns.
  await sent
  await controls.ctx.waitForIdle()
  return null
}

const handOverTo: Subcommand = async (controls, typed) => {
  const problem = await controls.engine.switchModel(controls.agent, typed)
  return problem === null ? goOn(controls) : `autoresume · ${problem}`
}

const pickAndHandOver: Subcommand = async (controls) => {
  const { ctx, engine, agent } = controls
  const options = await engine.standIns(agent, servingModel(ctx)?.provider ?? '')
  if (options.length === 0)
    return 'autoresume · no other provider has credentials · /login adds one'
  if (!ctx.hasUI) return 'Usage: /autoresume handover provider/model'
  const subscribed = new Set(
    ctx.modelRegistry
      .getAvailable()
      .filter((model) => isSubscription(ctx, model))
      .map(nameOf),
  )
  const choices = options
    .map(({ model, limited }) => {
      const isMetered = !subscribed.has(model)
      const marks = `${isMetered ? 'pay per token' : 'subscription'}${limited ? ', limited' : ''}`
      return { model, limited, isMetered, label: `${plainLine(model)} (${marks})` }
    })
    .sort(
      (a, b) => Number(a.limited) - Number(b.limited) || Number(a.isMetered) - Number(b.isMetered),
    )
  const labels = choices.map(({ label }) => label)
  // An RPC client draws its own list.
  const answer = await (ctx.mode === 'tui'
    ? (await import('./tui.ts')).pick(ctx, 'Continue on', labels)
    : ctx.ui.select('Continue on', labels))
  const picked = choices.find(({ label, model }) => answer === label || answer === model)
  if (!picked) return null
  // The wait may have ended while the picker was open.
  return (await obstacle(controls, true)) ?? handOverTo(controls, picked.model)
}

const handover: Subcommand = async (controls, model) =>
  (await obstacle(controls, true)) ?? (model ? handOverTo : pickAndHandOver)(controls, model)

export const autoresume = async (controls: Controls, args: string): Promise<void> => {
  const { ctx, engine, agent, settings, owner } = controls
  const model = servingModel(ctx)
  const reply = await autoresumeReply(args, {
    engine: { ...engine, act: (_, action) => act(controls, action) },
    agent,
    clock,
    settings,
    owner: owner ?? undefined,
    route: () => (model ? routeTo(ctx, model.provider, model.id) : null),
    obstacle: async () =>
      !ctx.hasUI && /^\s*at\b/i.test(args)
        ? 'autoresume · a time can be set only in a pi that stays open'
        : obstacle(controls, false),
    now: () => goOn(controls),
    handover: (typed) => handover(controls, typed),
  })
  if (reply !== null) say(ctx, reply)
}

export const recap = async (
  { ctx, agent, journal, engine, display }: Controls,
  args: string,
): Promise<void> => {
  // The recap itself comes as an event.
  const writeRecap: RecapCommandHost['writeRecap'] = async (options) => {
    display.explain([])
    const done = journal
      .insist(() => engine.recaps.generate(agent, options))
      .then(({ status, message, notes }) =>
        display.explain(status.kind === 'failed' && message ? [message] : notes),
      )
      // It can fail only because the session is gone.
      .catch(() => undefined)
    // With a UI, the user carries on meanwhile.
    if (!ctx.hasUI) await done
    return ''
  }
  const reply = await recapReply(args, { engine, agent, clock, recapLine: recapText, writeRecap })
  if (reply !== '') say(ctx, reply)
}
