// Shows how much of each allowance is used, and warns before one runs out.
import { windowName, type QuotaFact } from '../../../../core/public.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { listUsage } from '../../shared/resume.ts'
import { readUsage } from '../daemon/accounts.ts'
import { detach, replyTo } from '../daemon/calls.ts'
import type { Plugin } from '../plugin.ts'
import { say } from './board.ts'

/** The least time between two usage calls that nobody asked for. */
const UNASKED_EVERY_MS = 15 * 60_000

export const serveUsage = ({ daemon, engine }: Plugin): void => {
  let measuredAt = -Infinity

  const measure = async (): Promise<readonly QuotaFact[]> => {
    measuredAt = clock.now()
    // Paseo rejects the call when the user has turned usage off.
    const facts = await replyTo(readUsage(daemon)).catch(() => [])
    await engine.quota.learn(facts)
    return facts
  }

  engine.subscribe((event) => {
    // At a limit the engine asks by itself.
    const isFinish = event.kind === 'ended' && event.end.ending.kind === 'finished'
    if (isFinish && clock.now() >= measuredAt + UNASKED_EVERY_MS) detach(measure())
    if (event.kind !== 'warning') return
    // A warning is given once, so it goes where the user was last.
    const [latest] = daemon.roster
      .all()
      .filter(({ provider, background }) => provider === event.route.provider && !background)
      .toSorted((a, b) => b.spokenAt - a.spokenAt)
    if (latest) say(daemon, latest.id, { text: event.text, at: null })
  })

  daemon.answer(listUsage, async () =>
    (await measure()).flatMap((fact) =>
      (fact.kind === 'usage' ? fact.windows : [])
        .filter(({ resetsAt }) => (resetsAt ?? Infinity) > clock.now())
        .map((window) => ({
          provider: fact.route.provider,
          name: windowName(window) ?? 'usage',
          usedPercent: window.usedPercent,
          resetsAt: window.resetsAt,
        })),
    ),
  )
}
