import type { Account } from '../../../../core/index.ts'
import type { Paseo } from './api.ts'
import { within } from './calls.ts'
import { hasOwnLogin, readProfiles } from './config.ts'
import { fields, instant, records, text, type Fields } from './fields.ts'

const PATIENCE_MS = 5000

/** Without these words, a window's id is empty or names what it covers, as `weekly_model_opus`. */
const PERIOD =
  /^(five|seven|\d+[hd]?|hour|day|daily|weekly|monthly|session|primary|secondary|model)$/

const windowsOf = ({ id, usedPct, remainingPct, resetsAt }: Fields): Account['windows'] => {
  const words = (text(id) ?? '').toLowerCase().split(/[\s_-]+/)
  const used = usedPct ?? (typeof remainingPct === 'number' ? 100 - remainingPct : null)
  const models = words.filter((word) => !PERIOD.test(word)).join('-')
  return typeof used === 'number'
    ? [{ models, usedPercent: used, resetsAt: instant(resetsAt) ?? 0 }]
    : []
}

const accountsOf = async (paseo: Paseo): Promise<readonly Account[]> => {
  const [usage, profiles] = await Promise.all([paseo.providers.listUsage(), readProfiles(paseo)])
  return records(fields(usage).providers)
    .map(({ providerId, status, windows }) => ({
      provider: text(providerId) ?? '',
      windows: status === 'available' ? records(windows).flatMap(windowsOf) : [],
    }))
    .filter(({ provider }) => !hasOwnLogin(profiles(provider)))
}

/** Every account's usage. Empty when Paseo cannot say, or is slow to. */
export const readAccounts = async (paseo: Paseo): Promise<readonly Account[]> =>
  (await within(PATIENCE_MS, accountsOf(paseo)).catch(() => null)) ?? []
