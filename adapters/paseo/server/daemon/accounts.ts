// Which account each provider spends, and what Paseo knows of its usage.
import { usageInPaseo, type QuotaFact } from '../../../../core/public.ts'
import { cliAccount } from '../../../agent-cli/index.ts'
import { accountId, systemClock as clock } from '../../../node/index.ts'
import { log } from './calls.ts'
import { readProfiles, type Profile } from './config.ts'
import type { Daemon } from './daemon.ts'
import { fields, instant, records, text } from './fields.ts'

/** Whether it may have a login or an endpoint other than the one that Paseo measures. */
const hasOwnLogin = ({ env, hasCommand }: Profile): boolean =>
  hasCommand ||
  Object.keys(env).some((name) => /(KEY|TOKEN|URL|HOME|CONFIG_DIR)$|BEDROCK|VERTEX/.test(name))

/**
 * Claude Code and Codex have the account that they have outside Paseo. A provider that only renames
 * a built-in one shares its account. Any other, or one in doubt, has an account to itself.
 */
export const readAccount = async (
  { home, paseo }: Daemon,
  provider: string,
  cwd = home,
): Promise<string> => {
  const profile = (await readProfiles(paseo()).catch(log))?.(provider)
  if (!profile || profile.hasCommand) return accountId('paseo', home, provider)
  const { family, env } = profile
  const isCli = family === 'claude' || family === 'codex'
  const known = isCli && (await cliAccount(family, { ...process.env, ...env }, cwd))
  return known || accountId('paseo', home, hasOwnLogin(profile) ? provider : family)
}

/** Paseo does not say which of two logins an agent uses, so their figures prove nothing. */
export const readUsage = async (daemon: Daemon): Promise<readonly QuotaFact[]> => {
  const paseo = daemon.paseo()
  const [report, profiles] = await Promise.all([paseo.providers.listUsage(), readProfiles(paseo)])
  const entries = records(fields(report).providers)
  // Paseo caches its report.
  const at = Math.min(clock.now(), instant(fields(report).fetchedAt) ?? Infinity)
  const facts: QuotaFact[] = []
  for (const entry of entries) {
    const [provider, usage] = [text(entry.providerId), usageInPaseo(entry)]
    const logins = entries.filter(({ providerId }) => providerId === provider).length
    if (!provider || !usage || logins > 1 || hasOwnLogin(profiles(provider))) continue
    const route = { account: await readAccount(daemon, provider), provider, model: '' }
    facts.push({ kind: 'usage', route, at, ...usage })
  }
  return facts
}
