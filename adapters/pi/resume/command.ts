import { setTimeout as sleep } from 'node:timers/promises'
import { modelNamed, pendingWait, plainLine } from '../../../core/index.ts'
import type { AgentEvent, ResumeState } from '../../../core/index.ts'
import { SUBCOMMANDS } from '../names.ts'
import type { Command, CommandContext } from '../pi.ts'
import { say } from '../session/lines.ts'
import { runsElsewhere } from '../session/running.ts'
import { fleetOf, type Models } from './models.ts'

/** This session, as the command needs it. */
export interface Controls {
  readonly tell: (event: AgentEvent) => Promise<ResumeState>
  readonly state: () => Promise<ResumeState>
  /** Judges the branch afresh. */
  readonly find: (anyStop: boolean) => Promise<ResumeState>
  readonly status: () => Promise<string>
  readonly enabled: boolean
  readonly models: Models
}

/** Resolves to its reply, if it has one. */
type Subcommand = (controls: Controls, ctx: CommandContext, rest: string) => Promise<string | null>

const obstacle = async (
  { tell, state, find }: Controls,
  ctx: CommandContext,
  anyStop: boolean,
): Promise<string | null> => {
  if (!ctx.isIdle()) return 'autoresume · pi is already working'
  if (runsElsewhere(ctx.sessionManager)) return 'autoresume · another pi is working on this session'
  // pi is idle, so our last message never got in, as on a disk that filled just then.
  if ((await state()).phase.kind === 'resumed') await tell({ kind: 'spoke', at: Date.now() })
  const idle = (await state()).phase.kind === 'idle' && (await find(anyStop)).phase.kind === 'idle'
  return idle ? 'autoresume · nothing to resume' : null
}

const goOn: Subcommand = async ({ tell, state }, ctx) => {
  const { phase } = await tell({ kind: 'continue' })
  if (ctx.hasUI)
    return phase.kind === 'sending' ? 'autoresume · continuing as soon as pi is free' : null
  // Print mode exits when the command returns.
  while ((await state()).phase.kind === 'sending') await sleep(100)
  await ctx.waitForIdle()
  return null
}

const handOverTo: Subcommand = async (controls, ctx, typed) => {
  const model = modelNamed(fleetOf(ctx), typed)
  if (!model) return `autoresume · ${plainLine(typed)} is not a provider/model with credentials`
  await controls.models.switchTo(model, true)
  return goOn(controls, ctx, '')
}

const pickAndHandOver: Subcommand = async (controls, ctx) => {
  const options = await controls.models.standIns()
  if (options.length === 0) return 'autoresume · no other provider has credentials'
  if (!ctx.hasUI) return 'Usage: /autoresume handover provider/model'
  const labels = options.map(({ model, limited }) => (limited ? `${model} (limited)` : model))
  const label = await ctx.ui.select('Continue on', labels)
  const picked = options[labels.findIndex((each) => each === label)]
  if (!picked) return null
  // The wait may have ended while the picker was open.
  return (await obstacle(controls, ctx, true)) ?? handOverTo(controls, ctx, picked.model)
}

/** Tells of a cancel, and resolves to what became of the wait. A notice gives any reason. */
const drop = async (
  { tell, state }: Controls,
  kind: 'cancel' | 'off',
): Promise<'nothing pending' | 'wait cancelled' | 'wait not cancelled'> => {
  const before = await state()
  const { phase } = await tell({ kind })
  if (!pendingWait(before) && before.phase.kind !== 'cancelling') return 'nothing pending'
  return phase.kind === 'offered' && phase.reason === 'cancelled'
    ? 'wait cancelled'
    : 'wait not cancelled'
}

const RUN: Readonly<Record<(typeof SUBCOMMANDS)[number], Subcommand>> = {
  status: ({ status }) => status(),
  cancel: async (controls) => `autoresume · ${await drop(controls, 'cancel')}`,
  off: async (controls) => {
    const failed = (await drop(controls, 'off')) === 'wait not cancelled'
    return `autoresume · disabled for this session${failed ? ' · wait not cancelled' : ''}`
  },
  on: async ({ tell, enabled }) => {
    await tell({ kind: 'on' })
    return enabled
      ? 'autoresume · enabled for this session'
      : 'autoresume · settings disabled · autoresume remains off'
  },
  now: async (controls, ctx) => (await obstacle(controls, ctx, false)) ?? goOn(controls, ctx, ''),
  handover: async (controls, ctx, model) =>
    (await obstacle(controls, ctx, true)) ??
    (model ? handOverTo : pickAndHandOver)(controls, ctx, model),
}

const USAGE = `Usage: /autoresume [${SUBCOMMANDS.join('|')} [provider/model]]`

export const autoresumeCommand =
  (controls: Controls): Command['handler'] =>
  async (args, ctx) => {
    const [word = '', ...rest] = args.trim().split(/\s+/)
    const name = SUBCOMMANDS.find((known) => known === (word.toLowerCase() || 'status'))
    const fits = name && (rest.length === 0 || name === 'handover')
    const reply = fits ? await RUN[name](controls, ctx, rest.join(' ')) : USAGE
    if (reply !== null) say(ctx, reply)
  }
