import type { Account } from '../resume/usage.ts'

/** Headers that come with every reply of a subscription, and what makes each a percentage. */
const GAUGES: readonly (readonly [RegExp, number])[] = [
  [/^anthropic-ratelimit-unified-\d\w*-utilization$/i, 100],
  [/^x-codex-(primary|secondary)-used-percent$/i, 1],
]

/** How full a provider's fullest usage window is, from 0 to 100, going by a reply's headers. */
export const usageIn = (headers: Readonly<Record<string, string>>): number =>
  Math.max(
    0,
    ...Object.entries(headers).map(
      ([name, value]) =>
        Number(value) * (GAUGES.find(([gauge]) => gauge.test(name))?.[1] ?? 0) || 0,
    ),
  )

/** A window for some models is a large model's, and one that has since reopened is empty. */
const fullest = ({ windows }: Account, now: number): number =>
  Math.max(
    0,
    ...windows
      .filter(({ models, resetsAt }) => models === '' && (resetsAt === 0 || resetsAt > now))
      .map(({ usedPercent }) => usedPercent),
  )

/** Each provider's usage, from 0 to 100. Of several accounts, a recap may use the emptiest. */
export const usageOf = (
  accounts: readonly Account[],
  now: number,
): Readonly<Record<string, number>> =>
  Object.fromEntries(
    accounts.map(({ provider }) => {
      const own = accounts.filter((account) => account.provider === provider)
      return [provider, Math.min(...own.map((account) => fullest(account, now)))]
    }),
  )
