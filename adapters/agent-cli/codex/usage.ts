// An account's usage, from a private `codex app-server`.
import * as t from 'io-ts'
import { usageInCodex, type Usage } from '../../../core/public.ts'
import { eventsIn } from '../completion/isolated.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import type { UsageDriver } from '../usage/driver.ts'

/** They only read. A reset credit is the user's to spend. */
const REQUESTS = [
  { id: 1, method: 'initialize', params: { clientInfo: { name: 'turnkeeper', version: '1' } } },
  { method: 'initialized' },
  { id: 2, method: 'account/rateLimits/read', params: { excludeResetCreditDetails: true } },
]

const Reply = t.type({ id: t.literal(2), result: t.unknown })
const Limits = t.type({ ordinaryUsageAllowed: maybe(t.boolean), rateLimits: t.UnknownRecord })

/**
 * Reads the result of Codex's `account/rateLimits/read`. `ordinaryUsageAllowed` decides whether
 * there is room, so percentages that show room without it are not believed.
 */
export const usageInRateLimits = (result: unknown): Usage | null => {
  const limits = decoded(Limits, result)
  const usage = limits && usageInCodex(limits.rateLimits)
  if (!usage) return null
  if (!limits.ordinaryUsageAllowed)
    return usage.windows.some(({ usedPercent }) => usedPercent >= 100) ? usage : null
  // A window that is nearly full is rounded up to 100.
  const windows = usage.windows.map((each) => ({
    ...each,
    usedPercent: Math.min(each.usedPercent, 99),
  }))
  return { windows, paid: false }
}

export const codexUsage: UsageDriver = async ({ run }) => {
  // A limit may come while the answer is on its way.
  const at = Date.now()
  const input = REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join('')
  const output = await run(['app-server'], { input, until: (text) => /"id":2\b/.test(text) })
  const usage = usageInRateLimits(eventsIn(output).find(Reply.is)?.result)
  return usage && { ...usage, at }
}
