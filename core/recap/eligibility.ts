import { MINUTE, SECOND } from '../time/units.ts'
import type { Ending } from '../turn/ending.ts'
import { ownWords, type Conversation } from './conversation.ts'
import type { RecapSettings } from './settings.ts'

const LONGEST_HOLD = 10 * MINUTE
const LOOK_AGAIN = 15 * SECOND

/** Why a turn gets no automatic recap. */
export type RecapSkip =
  | 'off'
  | 'already-recapped'
  | 'cancelled'
  | 'failed'
  | 'awaiting-user'
  | 'not-this-turn'
  | 'superseded'
  | 'compacting'
  | 'subagent'
  | 'background'
  | 'too-early'

/** Whether a turn gets an automatic recap now. After a wait, ask again. */
export type Eligibility =
  | { readonly kind: 'due' }
  | { readonly kind: 'waiting'; readonly reason: 'quiet' | 'subagents'; readonly until: number }
  | { readonly kind: 'skipped'; readonly reason: RecapSkip }

/** An agent's latest turn, as the timing rules see it. */
export interface EndedTurn {
  readonly ending: Ending['kind']
  readonly endedAt: number
  /** Finished turns since the latest recap, this one included. Null before the first recap. */
  readonly sinceRecap: number | null
  /** A recap of this very turn exists. */
  readonly recapped: boolean
}

type Rules<Fact> = readonly (readonly [RecapSkip, (fact: Fact, set: RecapSettings) => unknown])[]

const TURN_RULES: Rules<EndedTurn> = [
  ['off', (_, { automatic }) => !automatic],
  ['already-recapped', ({ recapped }) => recapped],
  ['cancelled', ({ ending }) => ending === 'interrupted'],
  ['awaiting-user', ({ ending }) => ending === 'awaiting-user'],
  ['failed', ({ ending }) => ending !== 'finished'],
  ['not-this-turn', ({ sinceRecap }, { everyTurns }) => (sinceRecap ?? Infinity) < everyTurns],
]

/** Work that was resumed is worth a recap, however few messages began it. */
const isShort = ({ items, away = [] }: Conversation, { startAfter }: RecapSettings): boolean =>
  away.length === 0 && ownWords(items).filter(({ kind }) => kind === 'user').length < startAfter

const AGENT_RULES: Rules<Conversation> = [
  ['superseded', ({ running }) => running],
  ['awaiting-user', ({ awaitingUser }) => awaitingUser],
  ['compacting', ({ compacting }) => compacting],
  ['subagent', ({ subagent }, { subagents }) => subagent && !subagents],
  ['background', ({ background }) => background],
  ['too-early', isShort],
]

/**
 * Applies the timing rules. Reading a conversation is costly, so a caller may first ask without
 * one, and ask again with it only when the answer is `due`.
 */
export const recapEligibility = (
  settings: RecapSettings,
  turn: EndedTurn,
  conversation: Conversation | null,
  now: number,
): Eligibility => {
  const broken =
    TURN_RULES.find(([, applies]) => applies(turn, settings)) ??
    AGENT_RULES.find(([, applies]) => conversation && applies(conversation, settings))
  if (broken) return { kind: 'skipped', reason: broken[0] }

  const quietAt = turn.endedAt + settings.quietSeconds * SECOND
  if (now < quietAt) return { kind: 'waiting', reason: 'quiet', until: quietAt }

  const releaseAt = turn.endedAt + LONGEST_HOLD
  return settings.waitForSubagents && conversation?.subagentsRunning && now < releaseAt
    ? { kind: 'waiting', reason: 'subagents', until: Math.min(now + LOOK_AGAIN, releaseAt) }
    : { kind: 'due' }
}
