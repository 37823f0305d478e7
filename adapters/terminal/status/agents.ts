// Every agent, each once: those that a host has summed up, and those known only from their files.
import * as t from 'io-ts'
import * as core from '../../../core/public.ts'
import type { AgentSummary, QuotaFact, Templates } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { listAgents, type SharedFolder } from '../../../ports/public.ts'
import { findSessions, listSessions, sessionHeader, sessionLines } from '../../agent-cli/index.ts'
import type { Lines, Presence, StoredSession, Transcript } from '../../agent-cli/index.ts'
import { machineFolder, sharedFolder } from '../../node/index.ts'
import { messageOf, UsageError, type Terminal } from '../command.ts'
import { presenceIn, standingIn, type Standing } from '../present.ts'
import { settingsOn } from '../settings.ts'
import { say, theOnly } from '../wording.ts'

/** An agent's summary, and what its CLI's own record adds. */
export interface Agent extends AgentSummary {
  readonly stored?: StoredSession | undefined
  /** Whether any process has it open, with turnkeeper or without. */
  readonly isOpen?: (() => boolean) | undefined
  readonly usage?: QuotaFact & { readonly kind: 'usage' }
}

const MB = 2 ** 20
/** Enough to name the task. */
const EXTENT = { exchanges: 4, longestSearch: MB }
/** A file with no turn this near its end is given up. */
const LONGEST_LOOK = 64 * MB
/** A CLI may record a stop a little after its host has heard of it. */
const SLACK_MS = 5000
const FILES_AT_ONCE = 20

export const sharedOn = ({ env }: Terminal): SharedFolder =>
  sharedFolder(machineFolder('state', env))

async function* bounded(lines: Lines): AsyncGenerator<string, void> {
  let length = 0
  for await (const line of lines) {
    if ((length += line.length + 1) > LONGEST_LOOK)
      throw new Error(`its last ${LONGEST_LOOK / MB} MB hold no turn`)
    yield line
  }
}

const SessionRecord = t.type({ type: t.string })

/** A session in which nothing was asked yet has no turn either, but its lines are records. */
const refuseDamaged = async (lines: Lines): Promise<null> => {
  for await (const line of lines)
    if (line.trim() && !SessionRecord.is(jsonIn(line))) throw new Error('it is damaged')
  return null
}

const stateOf = ({ transcript, ending }: Standing, isOpen: () => boolean) => {
  if (ending.kind === 'running') return core.agentStateOf({ kind: 'running' })
  const question = ending.kind === 'stopped' ? null : core.questionOf(transcript.conversation)
  const ended = core.agentStateOf({ kind: 'ended', ending, question })
  // The CLI said that it would go on by itself.
  if (ending.kind !== 'stopped' || ending.retryAt === undefined) return ended
  const state = isOpen() ? 'waiting' : 'stranded'
  return { ...ended, state, resumeAt: ending.retryAt } as const
}

const usageIn = ({ cli, usage, paid, turn }: Transcript): NonNullable<Agent['usage']> => ({
  kind: 'usage',
  route: { account: '', provider: cli, model: '' },
  at: turn.endedAt,
  windows: usage,
  paid,
})

/** pi's own files allow only a guess, which takes any pi in the folder for this one. */
const presenceBy = (summary: AgentSummary | undefined): Presence | undefined =>
  summary?.host !== 'pi' ? undefined : summary.owner === null ? 'gone' : 'open'

const fromSession = async (
  stored: StoredSession,
  presence: Presence | undefined,
  terminal: Terminal,
  templates: Templates,
): Promise<Agent | null> => {
  const all = await sessionLines(stored, terminal.env, process.cwd())
  const input = { ...stored, lines: bounded(all), presence }
  const standing = await standingIn(input, terminal, { ...EXTENT, templates })
  if (!standing) return stored.file ? refuseDamaged(bounded(all)) : null
  const isOpen = () => presenceIn(standing.transcript, input, terminal.env) !== 'gone'
  const { cli, cwd = '', title, provider = cli, model = '', ...transcript } = standing.transcript
  return {
    ...{ id: stored.id, host: cli, cwd, provider, model, account: '', session: null, owner: null },
    ...stateOf(standing, isOpen),
    task: core.taskOf({ title, items: transcript.conversation }),
    at: transcript.turn.endedAt,
    earlier: [],
    stored,
    isOpen,
    usage: usageIn(standing.transcript),
  }
}

const sessionOf = ({ id, session }: AgentSummary): string => session ?? id

/** Of two hosts that have had one session, the one that has it open knows, or else the later. */
const bySession = (summaries: readonly AgentSummary[]): ReadonlyMap<string, AgentSummary> => {
  const isOwned = ({ owner }: AgentSummary) => Number(owner !== null)
  const bestLast = summaries.toSorted((a, b) => isOwned(a) - isOwned(b) || a.at - b.at)
  return new Map(bestLast.map((summary) => [sessionOf(summary), summary]))
}

/** A session that a job has moved on from belongs to that job, until someone else continues it. */
const isPartOf = (summaries: readonly AgentSummary[], { id, writtenAt }: StoredSession): boolean =>
  summaries.some(
    ({ earlier, owner, state, at }) =>
      earlier.includes(id) &&
      (owner !== null || state === 'stranded' || writtenAt <= at + SLACK_MS),
  )

/** A summary stands unless its process is gone and the session has gone on without it. */
const joined = (summary: AgentSummary | undefined, read: Agent | null): Agent | null => {
  if (!summary || !read) return summary ?? read
  const slack = read.state === 'stopped' ? SLACK_MS : 0
  const wentOn = read.state === 'running' || read.at > summary.at + slack
  if (summary.owner === null && wentOn) return read
  return { ...read, ...summary, task: summary.task || read.task }
}

const merged = async (
  summaries: readonly AgentSummary[],
  sessions: readonly StoredSession[],
  terminal: Terminal,
): Promise<readonly Agent[]> => {
  const { templates } = settingsOn(terminal).resume
  // Finding the zone starts Intl afresh each time.
  const zone = terminal.clock.zone()
  const fixed = { ...terminal, clock: { ...terminal.clock, zone: () => zone } }
  const unjoined = new Map(bySession(summaries))
  const agentOf = async (session: StoredSession): Promise<Agent | null> => {
    const summary = unjoined.get(session.id)
    unjoined.delete(session.id)
    const reading = fromSession(session, presenceBy(summary), fixed, templates)
    const read = await reading.catch((error: unknown) => {
      say(terminal, `${session.file ?? session.id} cannot be read: ${messageOf(error)}`)
      return null
    })
    return joined(summary, read)
  }
  const agents: (Agent | null)[] = []
  for (let at = 0; at < sessions.length; at += FILES_AT_ONCE)
    agents.push(...(await Promise.all(sessions.slice(at, at + FILES_AT_ONCE).map(agentOf))))
  return [...agents.filter((agent) => agent !== null), ...unjoined.values()].sort(core.byUrgency)
}

/** The agents that were active since a time or have a wait, and the ids of all the others too. */
export const agentsSince = async (
  since: number,
  terminal: Terminal,
): Promise<{ agents: readonly Agent[]; ids: readonly string[] }> => {
  const all = await listAgents(sharedOn(terminal))
  const summaries = all.filter(
    ({ at, state, owner }) =>
      at >= since || state === 'stranded' || (owner !== null && state !== 'finished'),
  )
  const named = new Set(summaries.map(sessionOf))
  const sessions = listSessions(terminal.env)
  const recent = sessions.filter(
    ({ id, cli, file, writtenAt }) =>
      named.has(id) ||
      (writtenAt >= since && !(cli === 'codex' && file && sessionHeader(file).subagent)),
  )
  const apart = recent.filter((session) => !isPartOf(all, session))
  const agents = await merged(summaries, apart, terminal)
  return {
    // An old wait whose session has since gone on is history.
    agents: agents.filter(
      ({ stored, resumeAt, owner, at }) =>
        Math.max(at, stored?.writtenAt ?? 0) >= since || resumeAt !== null || owner !== null,
    ),
    ids: [...all, ...sessions].map(({ id }) => id),
  }
}

/** The one agent, of any age, whose id or whose session's id starts so. */
export const agentNamed = async (
  prefix: string,
  terminal: Terminal,
): Promise<Agent | undefined> => {
  const starts = (id: string) => id.toLowerCase().startsWith(prefix.toLowerCase())
  const summaries = (await listAgents(sharedOn(terminal))).filter(
    (summary) => starts(summary.id) || starts(sessionOf(summary)),
  )
  const find = (id: string) => findSessions(id, terminal.env, process.cwd())
  const found = await find(prefix)
  const apart = found.filter((session) => !isPartOf(summaries, session))
  const ids = new Set([...bySession(summaries).keys(), ...apart.map(({ id }) => id)])
  const only = theOnly(
    [...ids].map((id) => ({ id })),
    prefix,
  )
  if (!only) return undefined
  const own = summaries.filter((summary) => sessionOf(summary) === only.id)
  const isFound = found.length === 1 && found[0]?.id === only.id
  const sessions = (isFound ? found : await find(only.id)).filter(({ id }) => id === only.id)
  return (await merged(own, sessions, terminal))[0]
}

/** The agent that a command's one argument names. */
export const agentIn = async (operands: readonly string[], terminal: Terminal): Promise<Agent> => {
  const [prefix, ...more] = operands
  if (!prefix || more.length > 0)
    throw new UsageError('give one id, as `turnkeeper status` shows it')
  const agent = await agentNamed(prefix, terminal)
  if (!agent) throw new Error(`no agent's id starts with '${prefix}'; see \`turnkeeper status\``)
  return agent
}
