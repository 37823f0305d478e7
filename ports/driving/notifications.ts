// Sends notifications beside the engine's work, so that a slow receiver delays nothing.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { AgentSummary, Happening, Notice, Notification } from '../../core/index.ts'
import type { Notifier } from '../driven/agent-host.ts'
import type { Clock } from '../driven/clock.ts'
import { attempt, type Call } from './calls.ts'
import { createKeyQueue } from './key-queue.ts'
import type { Quota } from './quota.ts'

export interface Notifications {
  readonly noticed: (notice: Notice, summary: () => Promise<AgentSummary | null>) => void
  /** Unattended work has come to an end. */
  readonly ended: (summary: () => Promise<AgentSummary | null>) => void
  readonly warned: (message: string) => void
  /** Resolves when all that was begun has been delivered, or has failed. */
  readonly drained: () => Promise<unknown>
}

const PATIENCE_MS = 15 * core.SECOND

export const createNotifications = (
  notifier: Notifier | undefined,
  { clock, quota, call }: { readonly clock: Clock; readonly quota: Quota; readonly call: Call },
  warn: (problem: string) => void,
): Notifications => {
  const inOrder = createKeyQueue()
  /** The stops whose wait a guard holds. That is told in place of the wait, whose time it changes. */
  const held = new WeakSet<core.TurnEnd>()
  let hasWarned = false

  const report = (problem: string): void => {
    if (!hasWarned) warn(`a notification failed: ${problem}`)
    hasWarned = true
  }

  /** `make` runs only if notifications are set up, and is given a way to ask which are wanted. */
  const send = (make: (settings: core.NotifySettings) => Promise<Notification | null>): void => {
    const deliver = async (to: Notifier): Promise<void> => {
      const { settings, problems } = to.settings()
      problems.forEach(report)
      const notification = (settings.command.length > 0 || settings.url) && (await make(settings))
      const done =
        notification && (await call(() => to.deliver(notification, settings), PATIENCE_MS)())
      if (done && E.isLeft(done)) report(done.left)
    }
    if (notifier)
      void inOrder(
        '',
        attempt(() => deliver(notifier)),
      ).then(E.mapLeft(report))
  }

  /** One limit that stops ten agents is one message. */
  const isFirst = async (happening: Happening, notice: Notice): Promise<boolean> => {
    await quota.refresh()
    const first = core.firstToNotify(happening, notice, quota.ledger(), clock.now())
    if (!first) return false
    const won = first.fact.route.account === '' || (await quota.claim(first.claim))
    await quota.learn([first.fact])
    return won
  }

  return {
    noticed: (notice, summary) => {
      if (notice.kind === 'held') held.add(notice.end)
      send(async (settings) => {
        const happening = core.happeningOf(notice, clock.now(), clock.zone())
        // The summary is ready only after every notice of the same step.
        const agent = happening && settings.on.includes(happening.event) && (await summary())
        const isHeld = notice.kind === 'waiting' && held.delete(notice.end)
        if (!agent || (isHeld && settings.on.includes('held'))) return null
        return (await isFirst(happening, notice))
          ? core.notificationOf(happening, agent, settings)
          : null
      })
    },
    ended: (summary) =>
      send(async (settings) => {
        const agent = await summary()
        const happening = agent && core.outcomeOf(agent, clock.zone())
        return happening && settings.on.includes(happening.event)
          ? core.notificationOf(happening, agent, settings)
          : null
      }),
    warned: (message) =>
      send(({ on }) =>
        Promise.resolve(on.includes('warning') ? { event: 'warning', agent: '', message } : null),
      ),
    drained: inOrder.drained,
  }
}
