// Gathers what Paseo and the CLI's transcript show of a turn, for the engine to judge.
import type { Outcome, Route, Turn } from '../../../../core/public.ts'
import { findTranscript, readTranscript, transcriptLines } from '../../../agent-cli/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { readAccount } from '../daemon/accounts.ts'
import { showsEnd, type Agent } from '../daemon/agent.ts'
import type { Paseo } from '../daemon/api.ts'
import { log } from '../daemon/calls.ts'
import { readProfiles } from '../daemon/config.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { fields, text } from '../daemon/fields.ts'
import { readLastTurn, type Entry } from '../daemon/timeline.ts'
import type { Begun } from './verdicts.ts'

/** A turn, as `turnEnded` and `turnEndOf` take it. */
type Evidence = readonly [id: string, route: Route, turn: Turn, recorded: Turn | undefined]

const outcomeOf = (value: unknown, { lastError }: Agent): Outcome => {
  const { kind, error, reason } = fields(value)
  if (kind === 'completed') return { kind }
  // Closing one agent may cancel its turn.
  if (kind === 'canceled')
    return { kind: /closed|shut ?down/i.test(text(reason) ?? '') ? 'open' : 'cancelled' }
  if (kind !== 'failed' && lastError === undefined) return { kind: 'unknown' }
  const { message, code } = fields(error)
  return { kind: 'failed', failure: { text: text(message) ?? lastError ?? '', payload: { code } } }
}

/** The timeline is never worth waking an agent, nor worth a failure when the outcome is known. */
const entriesOf = async (
  paseo: Paseo,
  agent: Agent,
  outcome: Outcome,
): Promise<readonly Entry[]> => {
  if (agent.status === 'closed') return []
  if (outcome.kind === 'unknown') return readLastTurn(paseo, agent.id)
  return (await readLastTurn(paseo, agent.id).catch(log)) ?? []
}

/** How far apart a message's row and the snapshot's time for it may be. */
const SAME_MOMENT_MS = 5000

/** A restart restamps every row, which shows in the user's. Its true time is then the best left. */
const endTimeOf = (entries: readonly Entry[], { spokenAt }: Agent): number =>
  Math.abs((entries[0]?.at ?? 0) - spokenAt) < SAME_MOMENT_MS
    ? Math.max(spokenAt, entries.at(-1)?.at ?? 0)
    : spokenAt

/** The agent's last turn as Claude Code or Codex recorded it, if it has. */
const readRecordedTurn = async (paseo: Paseo, agent: Agent): Promise<Turn | null> => {
  const { family, env } = (await readProfiles(paseo))(agent.provider)
  if (family !== 'claude' && family !== 'codex') return null

  for (const session of agent.sessions) {
    const file = await findTranscript(family, session, { ...process.env, ...env })
    if (file === null) continue
    const options = { zone: clock.zone(), writtenAt: 0 }
    const turn = (await readTranscript(transcriptLines(file), options))?.turn
    // One that ends before the last message describes an earlier turn.
    return turn && turn.endedAt >= agent.spokenAt ? turn : null
  }
  return null
}

/** What we saw of a turn ourselves. One that ran while we were off has none of it. */
interface Witnessed {
  readonly begun?: Begun | undefined
  /** What the hook said, and when. */
  readonly heard?: { readonly outcome: unknown; readonly at: number }
}

/** A shutdown fires no hook, so a turn that began and shows no sign of an end was cut off. */
const neverEnded = (
  agent: Agent,
  begun: Begun,
  entries: readonly Entry[],
  recorded?: Turn,
): boolean =>
  !showsEnd(agent) &&
  recorded?.outcome.kind !== 'completed' &&
  (begun.isAsking || entries.at(-1)?.item.kind !== 'assistant')

/** A turn that nobody typed follows the rows of the one before, so only their times tell them apart. */
const hasWorkAfter = (entries: readonly Entry[], beganAt = Infinity): boolean =>
  entries.some(({ item, at }) => item.kind === 'tool' && at > beganAt)

export const readEvidence = async (
  daemon: Daemon,
  agent: Agent,
  { begun, heard }: Witnessed = {},
): Promise<Evidence> => {
  const { provider, model } = agent
  const told = outcomeOf(heard?.outcome, agent)
  const [entries, account, transcript] = await Promise.all([
    entriesOf(daemon.paseo(), agent, told),
    readAccount(daemon, provider, agent.cwd),
    // Even a turn that looks finished may have ended on a notice whose words we do not know.
    readRecordedTurn(daemon.paseo(), agent).catch(log),
  ])
  const recorded = transcript ?? undefined
  const isUnheard = told.kind === 'unknown' && !heard && begun !== undefined
  const outcome: Outcome =
    isUnheard && neverEnded(agent, begun, entries, recorded) ? { kind: 'open' } : told
  const awaitingUser = agent.awaitingUser || (outcome.kind === 'open' && begun?.isAsking === true)
  const progressed = (heard && hasWorkAfter(entries, begun?.at)) || undefined
  const items = entries.map(({ item }) => item)
  const endedAt = heard?.at ?? endTimeOf(entries, agent)
  const turn = { items, outcome, awaitingUser, progressed, endedAt, zone: clock.zone() }
  // Paseo's own turn ids repeat after a reopen.
  return [`${agent.spokenAt}-${endedAt}`, { account, provider, model }, turn, recorded]
}
