// An account's usage, from a private `codex app-server`.
import * as O from 'fp-ts/lib/Option.js'
import * as t from 'io-ts'
import { usageInCodex, type Usage } from '../../../core/public.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import type { UsageDriver } from '../usage/driver.ts'
import { codexRequest, codexResult } from './app-server.ts'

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
  // This only reads. A reset credit is the user's to spend.
  const request = codexRequest('account/rateLimits/read', { excludeResetCreditDetails: true })
  const { stdout } = await run(['app-server'], request)
  // Under an API key, asking is an error.
  const usage = usageInRateLimits(O.toNullable(O.tryCatch(() => codexResult(stdout))))
  return usage && { ...usage, at }
}
