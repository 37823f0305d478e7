import { isSpending } from '../quota/guards.ts'
import type { Notice } from '../resume/events.ts'
import { causeOf, pausedBy, renewalOf } from '../resume/policy.ts'
import type { ResumeSettings } from '../resume/settings.ts'
import type { TurnEnd, Wait } from '../resume/state.ts'
import { causeWords, limitName } from './causes.ts'
import { plainLine } from './plain.ts'
import { redact } from './redact.ts'
import { render, type Wording } from './templates.ts'
import { formatDuration, formatTime } from './time.ts'

type Why<Kind> = Extract<Notice, { kind: Kind; why: unknown }>['why']

export const CANCELLED: Readonly<Record<Why<'cancelled'>, string>> = {
  asked: 'as you asked',
  off: 'automatic resume is off',
  spoke: 'you sent a message',
  interrupted: 'the turn was interrupted',
  'went-on': 'the conversation went on',
  moved: 'the conversation is at another point',
  archived: 'the agent was archived',
  'handed-over': 'the work was handed over',
}

export const EXPIRED: Readonly<Record<Why<'expired'>, string>> = {
  late: 'the wait ended more than a day ago',
  quit: 'the wait ended after you quit',
  copy: 'the wait belongs to the original session',
  busy: 'the agent was busy or out of reach for a day',
}

export const NOT_CANCELLED: Readonly<Record<Why<'not-cancelled'>, string>> = {
  rival: 'another process has taken this wait, and may resume it',
  sent: 'the message may already have been sent',
  error: 'this process will not resume, but another or a restart may until this is mended',
}

const joined = (...parts: readonly (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ')

/** What a guard has against unattended work, with the setting that changes it. */
export const guardText = (guard: string, settings: ResumeSettings): string => {
  if (!isSpending(guard)) return 'the model is not available'
  const name = guard === 'workspace' ? guard : (settings.names?.[guard] ?? guard)
  return {
    maxUnattended: `your last message was over ${formatDuration(settings.maxUnattended)} ago (${name})`,
    paidOverage: `it would be paid for as extra usage (allow that with ${name})`,
    reserve: `the last ${settings.reserve}% of the allowance is kept for you (${name})`,
    quietHours: `it falls in your quiet hours (${name})`,
    workspace: 'the workspace is gone, or on another branch',
  }[guard]
}

const gaveUp = (notice: Extract<Notice, { kind: 'gave-up' }>, wording: Wording): string => {
  const { now, zone, settings } = wording
  const { maxResumes, maxHold, names } = settings
  const { end } = notice
  const pause = pausedBy(end.ending)
  const reset = renewalOf(end.ending)?.at ?? now
  const resets =
    reset > now && `the ${limitName(end.ending)} resets ${formatTime(reset, now, zone)}`
  switch (notice.why) {
    case 'attempts': {
      const exhausted = render('exhausted', end, null, wording)
      const isFar = reset - now > settings.maxWait
      return exhausted.trim() && joined(exhausted, resets, isFar && 'raise maxWait to wait for it')
    }
    case 'resumes':
      return joined(
        `■ autoresume stopped · ${maxResumes} resumes since your last message`,
        resets,
        `raise ${names?.maxResumes ?? 'maxResumes'} to allow more`,
      )
    case 'too-long':
      return joined(
        `■ autoresume stopped · waiting would take over ${formatDuration(maxHold ?? 0)} in all`,
        pause !== null && guardText(pause, settings),
        resets,
        `raise ${names?.maxHold ?? 'maxHold'} to wait longer`,
      )
    case 'guard':
      return joined('■ not resumed', guardText(notice.guard, settings), resets)
    case 'unconfirmed':
      return '■ not resumed · another process took this wait, or the send was cut short'
    case 'handover':
      return '■ not resumed · a handover may have started another agent'
    case 'error':
      return `autoresume · failed to resume: ${notice.error}`
  }
}

const fallbackText = (end: TurnEnd, { until, via = '' }: Wait, wording: Wording): string => {
  const { now, zone, settings } = wording
  const what = causeOf(end.ending) === 'limit' ? `${limitName(end.ending)} hit` : 'provider error'
  const when = until > now ? `resume ${formatTime(until, now, zone)}` : 'continuing'
  return joined(`◦ ${what} · ${when} on ${via}`, settings.tag)
}

const wordsFor = (notice: Notice, wording: Wording): string => {
  switch (notice.kind) {
    case 'held': {
      const until =
        notice.until && `held until ${formatTime(notice.until, wording.now, wording.zone)}`
      return joined(
        `◦ ${until ?? 'will not resume by itself'}`,
        guardText(notice.guard, wording.settings),
      )
    }
    case 'waiting': {
      const guard = pausedBy(notice.end.ending)
      if (guard || notice.wait.pinned) {
        const until = `resume ${formatTime(notice.wait.until, wording.now, wording.zone)}`
        return guard
          ? joined('◦ paused', guardText(guard, wording.settings), until)
          : `◦ ${until} · as you asked`
      }
      const forLimit = notice.wait.basis === 'backoff' ? 'waiting_backoff' : 'waiting'
      const name = causeOf(notice.end.ending) === 'limit' ? forLimit : 'waiting_retry'
      return notice.wait.via
        ? fallbackText(notice.end, notice.wait, wording)
        : render(name, notice.end, notice.wait, wording)
    }
    case 'delayed':
      return `◦ could not resume: ${notice.error} · retry in ${formatDuration(notice.until - wording.now)}`
    case 'resumed':
      return '▶ resumed'
    case 'offered':
      return `◦ ${causeWords(notice.end.ending).title.toLowerCase()}`
    case 'cancelled':
      return `■ wait cancelled · ${CANCELLED[notice.why]}`
    case 'not-cancelled':
      return joined(
        '■ could not cancel',
        NOT_CANCELLED[notice.why],
        'error' in notice && notice.error,
      )
    case 'expired':
      return `■ not resumed · ${EXPIRED[notice.why]}`
    case 'gave-up':
      return gaveUp(notice, wording)
  }
}

/** A notice as one line, free of secrets. Empty when the user has blanked its template. */
export const noticeText = (notice: Notice, wording: Wording): string => {
  const words = redact(plainLine(wordsFor(notice, wording)))
  const command = wording.settings.names?.continue
  const isPause = notice.kind === 'waiting' && pausedBy(notice.end.ending) !== null
  const isOffered = isPause || ['offered', 'held', 'expired', 'gave-up'].includes(notice.kind)
  return words && joined(words, isOffered && command && `${command} continues`)
}
