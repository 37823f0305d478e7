// What the user is told while they are away from the screen.
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { latest, type Ledger, type QuotaFact } from '../quota/ledger.ts'
import { line } from '../recap/prose.ts'
import type { Notice } from '../resume/events.ts'
import { pausedBy, renewalOf } from '../resume/policy.ts'
import { routeOf } from '../resume/quota.ts'
import * as field from '../settings/fields.ts'
import type { Reading } from '../settings/fields.ts'
import { causeWords } from '../text/causes.ts'
import { formatTime } from '../text/time.ts'
import { MINUTE } from '../time/units.ts'
import type { AgentSummary } from './summary.ts'

/** What can be notified. `finished` and `needs-you` concern unattended work alone. */
export const NOTIFICATIONS = [
  'waiting',
  'resumed',
  'finished',
  'needs-you',
  'gave-up',
  'held',
  'warning',
] as const

/** One message. */
export interface Notification {
  readonly event: (typeof NOTIFICATIONS)[number] | 'test'
  /** Empty if it concerns no one agent. */
  readonly agent: string
  /** One line, free of secrets. */
  readonly message: string
}

/** Where notifications go, and which. */
export interface NotifySettings {
  /** A program and its arguments. It gets the notification as JSON on its standard input. */
  readonly command: readonly string[]
  /** Gets the message as the body of a POST. */
  readonly url: string | null
  readonly on: readonly string[]
  /** Whether a message may hold the task and the agent's question. */
  readonly text: boolean
}

const url: field.Field<string | null> = (value) =>
  value === null || (typeof value === 'string' && /^\s*https?:\/\/\S+\s*$/i.test(value))
    ? E.right(value?.trim() ?? null)
    : E.left('an address that begins with https:// or http://')

const event: field.Field<string> = (value) =>
  E.fromNullable(`one of ${NOTIFICATIONS.join(', ')}`)(
    NOTIFICATIONS.find(
      (name) => typeof value === 'string' && field.spelling(value) === field.spelling(name),
    ),
  )

const command: field.Field<readonly string[]> = E.fromPredicate(
  t.readonlyArray(t.string).is,
  () => 'a list of a program and its arguments, such as ["notify-send", "An agent needs you"]',
)

const FIELDS = { command, url, on: field.list(event, 100), text: field.flag }

/** Reads the `notify` object of the machine's settings file. */
export const readNotifySettings = (
  file: Readonly<Record<string, unknown>>,
): Reading<NotifySettings> => {
  const section = field.sectionOf(
    'notify',
    field.settingsNamed(file, 'notify'),
    Object.keys(FIELDS),
  )
  const defaults = { command: [], url: null, on: NOTIFICATIONS, text: false }
  return field.readFields<NotifySettings>('notify', section, defaults, FIELDS)
}

/** What happened to an agent, before it is known who that agent is. */
export interface Happening {
  readonly event: (typeof NOTIFICATIONS)[number]
  readonly words: string
}

/** What a notice means to someone who is away. Null if it is not worth a message. */
export const happeningOf = (notice: Notice, now: number, zone: string): Happening | null => {
  const { ending } = notice.end
  const { title, phrase } = causeWords(ending)
  const time = (at: number): string => formatTime(at, now, zone)
  switch (notice.kind) {
    case 'waiting':
      // A move to another model that is made at once is told of when it happens.
      if (notice.wait.via && notice.wait.until <= now + MINUTE) return null
      return {
        event: pausedBy(ending) ? 'held' : 'waiting',
        words: `${title} · waiting until ${time(notice.wait.until)}`,
      }
    case 'resumed': {
      const how = notice.wait?.via ? `Moved to ${notice.wait.via}` : 'Resumed'
      return notice.wait && { event: 'resumed', words: `${how} at ${time(now)}, after ${phrase}` }
    }
    case 'held':
      return {
        event: 'held',
        words: notice.until
          ? `${title} · held by ${notice.guard} until ${time(notice.until)}`
          : `${title} · held by ${notice.guard}, and will not resume by itself`,
      }
    case 'gave-up':
    case 'expired':
      return notice.why === 'guard'
        ? {
            event: 'held',
            words: `${title} · not resumed at ${time(now)}, held by ${notice.guard}`,
          }
        : { event: 'gave-up', words: `${title} · gave up resuming at ${time(now)}` }
    default:
      return null
  }
}

/** The end of unattended work, if that is what a summary shows. */
export const outcomeOf = ({ state, detail, at }: AgentSummary, zone: string): Happening | null => {
  const time = formatTime(at, at, zone)
  if (state === 'stopped') return { event: 'gave-up', words: `${detail} · stopped at ${time}` }
  if (state === 'needs-you') return { event: state, words: `Needs you since ${time}` }
  return state === 'finished' ? { event: state, words: `Finished at ${time}` } : null
}

/** The message for a happening. It holds conversation text only if the settings ask for that. */
export const notificationOf = (
  { event, words }: Happening,
  { id, cwd, host, task, state, detail }: AgentSummary,
  settings: NotifySettings,
): Notification => {
  const folder = cwd.split(/[\\/]/).findLast(Boolean) ?? host
  const text = settings.text ? [task, state === 'needs-you' && detail] : []
  const message = [`${line(folder, 80)}: ${words}`, ...text].filter(Boolean).join(' · ')
  return { event, agent: id, message: line(message, 600) }
}

/** Stops whose resets, or else whose times, are this close are taken for one limit. */
const SAME_LIMIT = 10 * MINUTE

/**
 * The fact that marks a notice as notified for its whole account, with the name of the claim that
 * lets only one process do so. Null if that limit has had this message.
 */
export const firstToNotify = (
  { event }: Happening,
  { end }: Notice,
  ledger: Ledger,
  now: number,
): { readonly fact: QuotaFact; readonly claim: string } | null => {
  const route = { ...routeOf(end), model: event }
  const about = renewalOf(end.ending)?.at ?? end.at
  const last = latest(ledger, route, 'notified')
  if (last && Math.abs(last.about - about) < SAME_LIMIT) return null
  const at = Math.max(now, (last?.at ?? 0) + 1)
  return {
    fact: { kind: 'notified', route, at, about },
    claim: `notify ${route.account} ${event} ${last?.at ?? 0}`,
  }
}
