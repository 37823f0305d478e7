import {
  exhaustedUntil,
  handoverBrief,
  handoverTargets,
  isLimited,
} from '../../../../core/index.ts'
import type { Gist, Target } from '../../../../core/index.ts'
import { systemClock as clock } from '../../../node/index.ts'
import type { Agent } from '../daemon/agent.ts'
import { accountOf, readProfilesIfAny } from '../daemon/config.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { readProviders } from '../daemon/providers.ts'
import { readTimeline } from '../daemon/timeline.ts'
import { readAccounts } from '../daemon/usage.ts'
import type { Resuming } from '../resume/index.ts'

/** Finds the ready providers, which can take long. Resolves to what matches them to a source. */
export const targetsIn = async (
  daemon: Daemon,
  { board }: Resuming,
  cwd: string,
): Promise<(source: Agent) => readonly Target[]> => {
  const paseo = daemon.paseo()
  const [profiles, accounts] = await Promise.all([readProfilesIfAny(paseo), readAccounts(paseo)])
  const now = clock.now()
  const isExhausted = (provider: string, model: string): boolean =>
    exhaustedUntil(accounts, { provider: accountOf(provider, profiles), model }, now) !== null ||
    board.states().some((state) => isLimited(state, { provider, model }, now))
  const offers = await readProviders(paseo, { cwd, profiles, isExhausted })
  return (source) =>
    handoverTargets({ ...source, family: profiles(source.provider).family }, offers)
}

export const briefFor = async (
  daemon: Daemon,
  { host }: Resuming,
  { id, provider }: Agent,
  recap: Gist | undefined,
): Promise<string> => {
  const entries = await readTimeline(daemon.paseo(), id, 0)
  const word = id.replace(/[^\w-]/g, '')
  return handoverBrief({
    provider,
    recap,
    items: entries.filter((entry) => !host.isOurs(entry)).map(({ item }) => item),
    commands: [
      `paseo logs ${word} --tail 200`,
      `paseo logs ${word}`,
      `paseo inspect ${word} --json`,
    ],
  })
}
