// `/autoresume`, which is the same in every host that has commands.
import * as core from '../../core/index.ts'
import type { ResumeSettings, Route } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Turnkeeper } from './turnkeeper-api.ts'

/** One agent, as `/autoresume` needs it. Each function resolves to its reply, or null for none. */
export interface CommandHost {
  readonly engine: Pick<Turnkeeper, 'act' | 'view' | 'quota'>
  readonly agent: string
  readonly clock: Clock
  readonly settings: ResumeSettings
  /** Why automatic mode is off, where the host turned it off. */
  readonly owner?: string | undefined
  /** The route whose windows the status shows. */
  readonly route?: () => Route | null | Promise<Route | null>
  /** What keeps the agent from being continued now, if anything does. It may judge the turn afresh. */
  readonly obstacle?: () => Promise<string | null>
  /** Replaces the plain Continue. */
  readonly now?: () => Promise<string | null>
  /** Gets what was typed after `handover`. Without it, there is no such subcommand. */
  readonly handover?: (model: string) => Promise<string | null>
}

interface Subcommand {
  /** What may follow its name. */
  readonly takes?: string
  readonly run: (host: CommandHost, rest: string) => Promise<string | null>
}

const NOTHING = 'autoresume · nothing to resume'

const status: Subcommand['run'] = async (host) => {
  const { engine, agent, clock, settings, owner } = host
  const [{ state }, route] = await Promise.all([
    engine.view(agent),
    host.route?.(),
    engine.quota.refresh(),
  ])
  const [now, zone] = [clock.now(), clock.zone()]
  const windows = route ? core.windowsOf(engine.quota.ledger(), route, now) : []
  const usage = [route?.provider, ...windows.map((window) => core.windowText(window, now, zone))]
  const line = core.statusLine(state, { now, zone, settings }, owner)
  return windows.length > 0 ? `${line}\n${core.plainLine(usage.join(' · '))}` : line
}

/** Resolves to what became of the wait. A notice gives any reason. */
const drop = async ({ engine, agent }: CommandHost, action: 'cancel' | 'off'): Promise<string> => {
  const { wait } = await engine.view(agent)
  const { notice, failed } = await engine.act(agent, action)
  if (failed) return 'wait not cancelled'
  return wait || notice?.kind === 'cancelled' ? 'wait cancelled' : 'nothing pending'
}

const goOn = async ({ engine, agent }: CommandHost): Promise<string | null> =>
  (await engine.act(agent, 'continue')).notice ? null : NOTHING

const resumeAt: Subcommand['run'] = async ({ engine, agent, clock, obstacle }, typed) => {
  const time = core.parseClockTime(typed)
  if (time === null) return 'autoresume · name a time of day, as in /autoresume at 08:00 or at 8pm'
  const resumeAt = core.nextClockTime(time, clock.now(), clock.zone())
  return (await obstacle?.()) ?? ((await engine.act(agent, { resumeAt })).notice ? null : NOTHING)
}

const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  status: { run: status },
  cancel: { run: async (host) => `autoresume · ${await drop(host, 'cancel')}` },
  off: {
    run: async (host) => {
      const failed = (await drop(host, 'off')) === 'wait not cancelled'
      return `autoresume · disabled for this session${failed ? ' · wait not cancelled' : ''}`
    },
  },
  on: {
    run: async ({ engine, agent, settings }) => {
      await engine.act(agent, 'on')
      return settings.enabled
        ? 'autoresume · enabled for this session'
        : 'autoresume · settings disabled · autoresume remains off'
    },
  },
  now: { run: async (host) => (await host.obstacle?.()) ?? (host.now ? host.now() : goOn(host)) },
  at: { takes: 'TIME', run: resumeAt },
  handover: {
    takes: '[provider/model]',
    run: async (host, model) => (await host.handover?.(model)) ?? null,
  },
}

/** Runs what the user typed after `/autoresume`. Resolves to the reply, or null if a notice is that. */
export const autoresumeReply = async (typed: string, host: CommandHost): Promise<string | null> => {
  const [word = '', ...rest] = typed.trim().split(/\s+/)
  const known = Object.entries(SUBCOMMANDS).filter(([name]) => name !== 'handover' || host.handover)
  const [, subcommand] = known.find(([name]) => name === (word.toLowerCase() || 'status')) ?? []
  if (subcommand && (rest.length === 0 || subcommand.takes))
    return subcommand.run(host, rest.join(' '))
  const forms = known.map(([name, { takes }]) => (takes ? `${name} ${takes}` : name))
  return `Usage: /autoresume [${forms.join('|')}]`
}
