// Gathers the evidence on a turn, for core to judge.
import { endingOf, exhaustedUntil, weighTurns, withUsage } from '../../../../core/index.ts'
import type { Ending, Outcome, Turn, TurnEnd } from '../../../../core/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { Agent } from '../daemon/agent.ts'
import type { Paseo } from '../daemon/api.ts'
import { log } from '../daemon/calls.ts'
import { accountOf, readProfilesIfAny } from '../daemon/config.ts'
import { fields, text } from '../daemon/fields.ts'
import { readLastTurn, type Entry } from '../daemon/timeline.ts'
import { readRecordedTurn } from '../daemon/transcript.ts'
import { readAccounts } from '../daemon/usage.ts'

export interface Verdict {
  readonly end: TurnEnd
  /** Paseo reports no model responses, but each tool call shows that one was completed. */
  readonly progressed: boolean
}

const outcomeOf = (value: unknown, { lastError }: Agent): Outcome => {
  const { kind, error, reason } = fields(value)
  if (kind === 'completed') return { kind }
  // Closing an agent, as a shutdown does, cancels its turn too.
  if (kind === 'canceled')
    return { kind: /closed|shut ?down/i.test(text(reason) ?? '') ? 'open' : 'cancelled' }
  if (kind !== 'failed' && lastError === undefined) return { kind: 'unknown' }
  const { message, code } = fields(error)
  return { kind: 'failed', failure: { text: text(message) ?? lastError ?? '', payload: { code } } }
}

/** A known outcome is enough to go on, so the timeline is worth neither a failure nor a waking. */
const entriesOf = async (
  paseo: Paseo,
  agent: Agent,
  outcome: Outcome,
): Promise<readonly Entry[]> => {
  if (outcome.kind === 'unknown') return readLastTurn(paseo, agent.id)
  if (agent.status === 'closed') return []
  return (await readLastTurn(paseo, agent.id).catch(log)) ?? []
}

/** How far apart a message's row and the snapshot's time for it may be. */
const SAME_MOMENT_MS = 5000

/** A restart restamps every row, which shows in the user's. Its true time is then the best left. */
const endTimeOf = (entries: readonly Entry[], { spokenAt }: Agent): number =>
  Math.abs((entries[0]?.at ?? 0) - spokenAt) < SAME_MOMENT_MS
    ? Math.max(spokenAt, entries.at(-1)?.at ?? 0)
    : spokenAt

const withAccount = async (paseo: Paseo, agent: Agent, ending: Ending): Promise<Ending> => {
  if (ending.kind !== 'stopped' || ending.stop.kind !== 'limit') return ending
  const [accounts, profiles] = await Promise.all([readAccounts(paseo), readProfilesIfAny(paseo)])
  const user = { provider: accountOf(agent.provider, profiles), model: agent.model }
  return withUsage(ending, exhaustedUntil(accounts, user, clock.now()))
}

/** `heard` is what the hook said and when. A turn that ended while we were not running has none. */
export const judge = async (
  paseo: Paseo,
  agent: Agent,
  heard?: { readonly outcome: unknown; readonly at: number },
): Promise<Verdict> => {
  const { provider, model, awaitingUser } = agent
  const outcome = outcomeOf(heard?.outcome, agent)
  const entries = await entriesOf(paseo, agent, outcome)
  const items = entries.map(({ item }) => item)
  const at = heard?.at ?? endTimeOf(entries, agent)
  const turn: Turn = { items, outcome, awaitingUser, endedAt: at, zone: clock.zone(), provider }

  // Even a turn that looks finished may have ended on a notice whose words we do not know.
  const recorded = await readRecordedTurn(paseo, agent).catch(log)
  const weighed = recorded ? weighTurns(turn, recorded) : endingOf(turn)
  const ending = await withAccount(paseo, agent, weighed)
  return {
    // Paseo's own turn ids repeat after a reopen.
    end: { id: `${agent.spokenAt}-${at}`, at, ending, provider, model },
    progressed: items.some(({ kind }) => kind === 'tool'),
  }
}
