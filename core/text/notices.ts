import type { Notice } from '../resume/events.ts'
import { causeOf } from '../resume/policy.ts'
import type { TurnEnd, Wait } from '../resume/state.ts'
import { plainLine } from './plain.ts'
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

const gaveUp = (notice: Extract<Notice, { kind: 'gave-up' }>, wording: Wording): string => {
  const { maxResumes, maxHold } = wording.settings
  switch (notice.why) {
    case 'attempts':
      return render('exhausted', notice.end, null, wording)
    case 'resumes':
      return `■ autoresume stopped · ${maxResumes} resumes since your last message`
    case 'too-long':
      return `■ autoresume stopped · waiting would take over ${formatDuration(maxHold ?? 0)} in all`
    case 'unconfirmed':
      return '■ not resumed · another process took this wait, or the send was cut short'
    case 'handover':
      return '■ not resumed · a handover may have started another agent'
    case 'error':
      return `autoresume · failed to resume: ${plainLine(notice.error)}`
  }
}

const detourText = (end: TurnEnd, { until, via = '' }: Wait, { now, zone }: Wording): string => {
  const what = causeOf(end.ending) === 'limit' ? 'limit hit' : 'provider error'
  const when = until > now ? `resume ${formatTime(until, now, zone)}` : 'continuing'
  return plainLine(`◦ ${what} · ${when} on ${via} · [autoresume]`)
}

/** A notice in words. Empty when the user has blanked its template. */
export const noticeText = (notice: Notice, wording: Wording): string => {
  switch (notice.kind) {
    case 'waiting': {
      const forLimit = notice.wait.basis === 'backoff' ? 'waiting_backoff' : 'waiting'
      const name = causeOf(notice.end.ending) === 'limit' ? forLimit : 'waiting_retry'
      return notice.wait.via
        ? detourText(notice.end, notice.wait, wording)
        : render(name, notice.end, notice.wait, wording)
    }
    case 'resumed':
      return '▶ resumed'
    case 'offered':
      return `◦ the last turn ${notice.end.ending.kind === 'silent' ? 'got no reply' : 'was cut off'}`
    case 'cancelled':
      return `■ wait cancelled · ${CANCELLED[notice.why]}`
    case 'expired':
      return `■ not resumed · ${EXPIRED[notice.why]}`
    case 'gave-up':
      return gaveUp(notice, wording)
  }
}
