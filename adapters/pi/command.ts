// `/autoresume` and its subcommands.
import { setTimeout as sleep } from 'node:timers/promises'
import { endingOf, type ResumeSettings } from '../../core/public.ts'
import { statusLine } from '../../ports/host.ts'
import type { ActionResult, AgentView, Turnkeeper, UserAction } from '../../ports/public.ts'
import { systemClock as clock } from '../node/index.ts'
import { servingModel } from './models.ts'
import { SUBCOMMANDS } from './names.ts'
import type { CommandContext } from './pi.ts'
import { lastTurn } from './session/branch.ts'
import { say } from './session/lines.ts'
import { runsElsewhere } from './session/running.ts'
import type { Session } from './session/session.ts'

/** This session, as the command needs it. */
export interface Controls extends Session {
  readonly ctx: CommandContext
  readonly engine: Turnkeeper
  readonly settings: ResumeSettings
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
  if (!ctx.isIdle()) return 'autoresume · pi is already working'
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
  if (options.length === 0) return 'autoresume · no other provider has credentials'
  if (!ctx.hasUI) return 'Usage: /autoresume handover provider/model'
  const labels = options.map(({ model, limited }) => (limited ? `${model} (limited)` : model))
  const label = await ctx.ui.select('Continue on', labels)
  const picked = options[labels.findIndex((each) => each === label)]
  if (!picked) return null
  // The wait may have ended while the picker was open.
  return (await obstacle(controls, true)) ?? handOverTo(controls, picked.model)
}

/** Resolves to what became of the wait. A notice gives any reason. */
const drop = async (controls: Controls, action: 'cancel' | 'off') => {
  const { wait } = await controls.engine.view(controls.agent)
  const { notice, failed } = await act(controls, action)
  if (failed) return 'wait not cancelled'
  return wait || notice?.kind === 'cancelled' ? 'wait cancelled' : 'nothing pending'
}

const RUN: Readonly<Record<(typeof SUBCOMMANDS)[number], Subcommand>> = {
  status: async ({ engine, agent, settings, owner }) => {
    const wording = { now: clock.now(), zone: clock.zone(), settings }
    return statusLine((await engine.view(agent)).state, wording, owner ?? undefined)
  },
  cancel: async (controls) => `autoresume · ${await drop(controls, 'cancel')}`,
  off: async (controls) => {
    const failed = (await drop(controls, 'off')) === 'wait not cancelled'
    return `autoresume · disabled for this session${failed ? ' · wait not cancelled' : ''}`
  },
  on: async (controls) => {
    await act(controls, 'on')
    return controls.settings.enabled
      ? 'autoresume · enabled for this session'
      : 'autoresume · settings disabled · autoresume remains off'
  },
  now: async (controls) => (await obstacle(controls, false)) ?? goOn(controls),
  handover: async (controls, model) =>
    (await obstacle(controls, true)) ?? (model ? handOverTo : pickAndHandOver)(controls, model),
}

const USAGE = `Usage: /autoresume [${SUBCOMMANDS.join('|')} [provider/model]]`

export const autoresume = async (controls: Controls, args: string): Promise<void> => {
  const [word = '', ...rest] = args.trim().split(/\s+/)
  const name = SUBCOMMANDS.find((known) => known === (word.toLowerCase() || 'status'))
  const fits = name && (rest.length === 0 || name === 'handover')
  const reply = fits ? await RUN[name](controls, rest.join(' ')) : USAGE
  if (reply !== null) say(controls.ctx, reply)
}
