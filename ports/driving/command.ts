// `/autoresume` and `/recap`, which are the same in every host that has commands.
import * as core from '../../core/index.ts'
import type { Recap, ResumeSettings, Route, Turn } from '../../core/index.ts'
import type { Clock } from '../driven/clock.ts'
import type { Turnkeeper } from './turnkeeper-api.ts'

/** A turn that has ended, as `turnEnded` takes it. */
export interface LastTurn {
  readonly id: string
  readonly route: Route
  readonly turn: Turn
}

/** One agent, as `/autoresume` needs it. Each function resolves to its reply, or null for none. */
export interface CommandHost {
  readonly engine: Pick<Turnkeeper, 'act' | 'view' | 'quota' | 'turnFound'>
  readonly agent: string
  readonly clock: Clock
  readonly settings: ResumeSettings
  /** Why automatic mode is off, where the host turned it off. */
  readonly owner?: string | undefined
  /** The route whose windows the status shows. */
  readonly route?: () => Route | null | Promise<Route | null>
  /** What keeps the agent from being continued now, if anything does. */
  readonly obstacle?: () => string | null | Promise<string | null>
  /** The agent's last turn, for `now` and `at` to continue when the engine knows of no stop. */
  readonly lastTurn?: () => Promise<LastTurn | null>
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

/** Resolves to why the agent cannot be continued, or to null once there is a stop to continue. */
const refusal = async (host: CommandHost): Promise<string | null> => {
  const { engine, agent } = host
  const obstacle = await host.obstacle?.()
  if (obstacle || (await engine.view(agent)).standing) return obstacle ?? null
  const last = await host.lastTurn?.()
  if (!last) return NOTHING
  // A host that is still going to retry says so as an obstacle, so this time is out of date.
  const end = core.turnEndOf(last.id, last.route, { ...last.turn, retryAt: undefined })
  return (await engine.turnFound(agent, end)).standing ? null : NOTHING
}

const goOn = async ({ engine, agent }: CommandHost): Promise<string | null> =>
  (await engine.act(agent, 'continue')).notice ? null : NOTHING

const resumeAt: Subcommand['run'] = async (host, typed) => {
  const { engine, agent, clock } = host
  const time = core.parseClockTime(typed)
  if (time === null) return 'autoresume · name a time of day, as in /autoresume at 08:00 or at 8pm'
  const resumeAt = core.nextClockTime(time, clock.now(), clock.zone())
  return (await refusal(host)) ?? ((await engine.act(agent, { resumeAt })).notice ? null : NOTHING)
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
  now: { run: async (host) => (await refusal(host)) ?? (host.now ? host.now() : goOn(host)) },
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

/** One agent, as `/recap` needs it. */
export interface RecapCommandHost extends Pick<CommandHost, 'agent' | 'clock'> {
  readonly engine: Pick<Turnkeeper, 'recaps'>
  /** Replaces `recapLine`. */
  readonly recapLine?: (recap: Recap) => string
  /** Replaces the plain writing, as for a host that shows recaps from events. Gives the reply. */
  readonly writeRecap?: (options: { readonly local: boolean }) => Promise<string>
}

/** Runs what the user typed after `/recap`. Resolves to the reply, once any recap is written. */
export const recapReply = async (typed: string, host: RecapCommandHost): Promise<string> => {
  const { engine, agent, clock, recapLine = core.recapLine } = host
  const word = typed.trim().toLowerCase()
  if (word === 'history') {
    const lines = (await engine.recaps.view(agent)).history.map(
      (recap) => `${core.formatTime(recap.at, clock.now(), clock.zone())} · ${recapLine(recap)}`,
    )
    return lines.reverse().join('\n') || 'No recaps yet. /recap writes one.'
  }
  // A mistyped `local` must not send the conversation to a model.
  if (word !== '' && word !== 'local') return 'Usage: /recap [local|history]'
  const options = { local: word === 'local' }
  if (host.writeRecap) return host.writeRecap(options)
  const view = await engine.recaps.generate(agent, options)
  const [latest] = view.status.kind === 'failed' ? [] : view.history
  return [latest ? recapLine(latest) : view.message, ...view.notes].join('\n')
}

/** A command that every host can offer. `reply` resolves to null if a notice is its answer. */
export interface Command {
  readonly name: string
  readonly description: string
  readonly reply: (
    typed: string,
    host: CommandHost & { engine: Turnkeeper },
  ) => Promise<string | null>
}

/** Both commands, for a host that registers them from a list. */
export const COMMANDS: readonly Command[] = [
  {
    name: 'autoresume',
    description: 'Show or change the wait for a usage limit',
    reply: autoresumeReply,
  },
  { name: 'recap', description: 'Say where this session stands', reply: recapReply },
]
