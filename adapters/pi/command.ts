// `/autoresume` and its subcommands.
import { setTimeout as sleep } from 'node:timers/promises'
import { endingOf, windowsOf, type ResumeSettings } from '../../core/public.ts'
import {
  nextClockTime,
  parseClockTime,
  plainLine,
  statusLine,
  windowText,
} from '../../ports/host.ts'
import type { ActionResult, AgentView, Turnkeeper, UserAction } from '../../ports/public.ts'
import { systemClock as clock } from '../node/index.ts'
import { isSubscription, routeTo, servingModel } from './models.ts'
import { nameOf, SUBCOMMANDS } from './names.ts'
import type { CommandContext } from './pi.ts'
import { pick } from './picker.ts'
import { lastTurn } from './session/branch.ts'
import { say } from './session/lines.ts'
import { runsElsewhere } from './session/running.ts'
import type { Session } from './session/session.ts'

/** This session, as the command needs it. */
export interface Controls extends Session {
  readonly ctx: CommandContext
  readonly engine: Turnkeeper
  readonly settings: ResumeSettings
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
  if (options.length === 0) return 'autoresume · no other provider has credentials'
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
  const answer = await pick(
    ctx,
    'Continue on',
    choices.map(({ label }) => label),
  )
  const picked = choices.find(({ label, model }) => answer === label || answer === model)
  if (!picked) return null
  // The wait may have ended while the picker was open.
  return (await obstacle(controls, true)) ?? handOverTo(controls, picked.model)
}

const resumeAt: Subcommand = async (controls, typed) => {
  const time = parseClockTime(typed)
  if (time === null) return 'autoresume · name a time of day, as in /autoresume at 08:00 or at 8pm'
  if (!controls.ctx.hasUI) return 'autoresume · a time can be set only in a pi that stays open'
  const problem = await obstacle(controls, false)
  if (problem !== null) return problem
  const { notice } = await act(controls, {
    resumeAt: nextClockTime(time, clock.now(), clock.zone()),
  })
  return notice ? null : 'autoresume · nothing to resume'
}

/** What any process on the machine last heard of this model's allowance, as no line or one. */
const usageLines = async ({ ctx, engine }: Controls): Promise<readonly string[]> => {
  const model = servingModel(ctx)
  if (!model) return []
  const [route] = await Promise.all([
    routeTo(ctx, model.provider, model.id),
    engine.quota.refresh(),
  ])
  const now = clock.now()
  const windows = windowsOf(engine.quota.ledger(), route, now).map((window) =>
    windowText(window, now, clock.zone()),
  )
  return windows.length > 0 ? [plainLine([model.provider, ...windows].join(' · '))] : []
}

/** Resolves to what became of the wait. A notice gives any reason. */
const drop = async (controls: Controls, action: 'cancel' | 'off') => {
  const { wait } = await controls.engine.view(controls.agent)
  const { notice, failed } = await act(controls, action)
  if (failed) return 'wait not cancelled'
  return wait || notice?.kind === 'cancelled' ? 'wait cancelled' : 'nothing pending'
}

const RUN: Readonly<Record<(typeof SUBCOMMANDS)[number], Subcommand>> = {
  status: async (controls) => {
    const { engine, agent, settings, owner } = controls
    const wording = { now: clock.now(), zone: clock.zone(), settings }
    const status = statusLine((await engine.view(agent)).state, wording, owner ?? undefined)
    return [status, ...(await usageLines(controls))].join('\n')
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
  at: resumeAt,
  handover: async (controls, model) =>
    (await obstacle(controls, true)) ?? (model ? handOverTo : pickAndHandOver)(controls, model),
}

const ARGUMENTS: Readonly<Record<string, string>> = { at: ' TIME', handover: ' [provider/model]' }

const USAGE = `Usage: /autoresume [${SUBCOMMANDS.map((name) => name + (ARGUMENTS[name] ?? '')).join('|')}]`

export const autoresume = async (controls: Controls, args: string): Promise<void> => {
  const [word = '', ...rest] = args.trim().split(/\s+/)
  const name = SUBCOMMANDS.find((known) => known === (word.toLowerCase() || 'status'))
  const fits = name && (rest.length === 0 || name in ARGUMENTS)
  const reply = fits ? await RUN[name](controls, rest.join(' ')) : USAGE
  if (reply !== null) say(controls.ctx, reply)
}
