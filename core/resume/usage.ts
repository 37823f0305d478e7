// A limit's message names one window at most, and the account's usage report names them all.
import { MINUTE } from '../time/units.ts'
import type { Ending } from '../turn/ending.ts'
import { renewalOf } from './policy.ts'
import type { ResumeState, TurnEnd } from './state.ts'

/** The usage of one login with one provider. */
export interface Account {
  readonly provider: string
  readonly windows: readonly {
    /** A part of the name of the models that it covers. Empty for all of them. */
    readonly models: string
    readonly usedPercent: number
    /** In epoch milliseconds. */
    readonly resetsAt: number
  }[]
}

/** When a model's last full window reopens. Null if none is full, or its account is in doubt. */
export const exhaustedUntil = (
  accounts: readonly Account[],
  { provider, model }: Pick<TurnEnd, 'provider' | 'model'>,
  now: number,
): number | null => {
  const [account, ...others] = accounts.filter((each) => each.provider === provider)
  if (!account || others.length > 0) return null
  const resets = account.windows
    .filter(({ models, usedPercent }) => usedPercent >= 100 && model.toLowerCase().includes(models))
    .map(({ resetsAt }) => resetsAt)
  const latest = Math.max(now, ...resets)
  return latest > now ? latest : null
}

/** Whether an agent is stopped on this model by a limit that has yet to renew. */
export const isLimited = (
  { phase }: ResumeState,
  { provider, model }: Pick<TurnEnd, 'provider' | 'model'>,
  now: number,
): boolean =>
  (phase.kind === 'offered' || phase.kind === 'waiting') &&
  phase.end.provider === provider &&
  phase.end.model === model &&
  (renewalOf(phase.end.ending)?.at ?? now) > now

/** Gives a limit the reset of a full window, if it states none or an earlier one. */
export const withUsage = (ending: Ending, until: number | null): Ending => {
  if (ending.kind !== 'stopped' || ending.stop.kind !== 'limit' || until === null) return ending
  const { stop } = ending
  // Within a minute, it is the same window rounded another way.
  if (stop.reset && until <= stop.reset.at + MINUTE) return ending
  return {
    ...ending,
    stop: { ...stop, reset: { at: until, source: 'payload', precision: 'second' } },
  }
}
