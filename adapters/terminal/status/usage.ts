import { windowsOf, withFacts, type QuotaWindow } from '../../../core/public.ts'
import { createQuota } from '../../../ports/public.ts'
import type { Terminal } from '../command.ts'
import { sharedOn, type Agent } from './agents.ts'

/** The windows of one account that have yet to reset, shortest first. */
export interface Gauge {
  readonly name: string
  readonly windows: readonly QuotaWindow[]
}

const untouched = (): Promise<void> => Promise.resolve()

/** What the hosts have shared, and what the latest sessions recorded. Nobody is asked. */
export const gaugesOf = async (
  agents: readonly Agent[],
  terminal: Terminal,
): Promise<readonly Gauge[]> => {
  const { clock } = terminal
  const shared = sharedOn(terminal)
  // A refresh also tidies the folder, and looking must change nothing.
  const store = { ...shared.store, remove: untouched, setAside: untouched }
  const quota = createQuota({ clock, shared: { ...shared, store } })
  await quota.refresh()

  const reported = Object.values(quota.ledger())
    .flatMap((facts) => Object.values(facts))
    .filter(({ kind }) => kind === 'usage')
  const accountsOf = (provider: string) => [
    ...new Set(
      reported.flatMap(({ route }) => (route.provider === provider ? [route.account] : [])),
    ),
  ]
  // A session names no account, so its figures join a provider's only one, or stand alone.
  const recorded = agents.flatMap(({ usage }) => {
    if (!usage?.windows[0]) return []
    const [account = '', ...more] = accountsOf(usage.route.provider)
    return more.length === 0 ? [{ ...usage, route: { ...usage.route, account } }] : []
  })
  const ledger = withFacts(quota.ledger(), recorded)
  const routes = new Map(
    [...reported, ...recorded].map(({ route }) => [route.account || route.provider, route]),
  )
  return [...routes.values()]
    .map(({ provider, account }) => ({
      name: accountsOf(provider).length > 1 ? `${provider} ${account.slice(0, 4)}` : provider,
      windows: windowsOf(ledger, { provider, account, model: '' }, clock.now()).toSorted(
        (a, b) => (a.minutes ?? 0) - (b.minutes ?? 0),
      ),
    }))
    .filter(({ windows }) => windows.length > 0)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}
