// Notices for a host with a screen, where `notices.ts` words them for a terminal.
import { isSpending } from '../quota/guards.ts'
import type { Notice } from '../resume/events.ts'
import { renewalOf } from '../resume/policy.ts'
import { defaultResumeSettings, type ResumeSettings } from '../resume/settings.ts'
import type { ResumeState, TurnEnd } from '../resume/state.ts'
import { causeWords } from './causes.ts'
import { CANCELLED, EXPIRED, guardText, NOT_CANCELLED } from './notices.ts'
import { plainLine } from './plain.ts'
import { redact } from './redact.ts'

/** Words, and the instant that completes them, which each device writes in its own zone. */
export interface Sentence {
  readonly text: string
  readonly at: number | null
}

const GAVE_UP = {
  attempts: 'every retry stopped again',
  resumes: 'too many resumes since your last message',
  'too-long': 'the wait would be too long',
  unconfirmed: 'the message may not have arrived',
  handover: 'a handover was cut short, so check whether it started an agent',
}

const REASONS: Readonly<Record<string, string>> = {
  cancelled: 'wait cancelled',
  'too-long': GAVE_UP['too-long'],
  'gave-up': 'gave up resuming',
  held: 'not resumed while you were away',
  overdue: 'the wait expired',
  unconfirmed: GAVE_UP.unconfirmed,
  'handover-unconfirmed': GAVE_UP.handover,
}

const cause = ({ ending }: TurnEnd): string => causeWords(ending).title

const untimed = (text: string): Sentence => ({ text, at: null })

/** A notice as a line of an agent's history. */
export const noticeSentence = (
  notice: Notice,
  settings: ResumeSettings = defaultResumeSettings,
): Sentence => {
  switch (notice.kind) {
    case 'waiting': {
      const verb = notice.wait.basis === 'backoff' ? 'trying again' : 'resuming'
      return { text: `${cause(notice.end)} · ${verb} at`, at: notice.wait.until }
    }
    case 'resumed':
      return untimed('Resumed')
    case 'offered':
      return untimed(cause(notice.end))
    case 'cancelled':
      return untimed(`Wait cancelled · ${CANCELLED[notice.why]}`)
    case 'held': {
      const why = guardText(notice.guard, settings)
      return notice.until === null
        ? untimed(`Will not resume by itself · ${why} · Continue now goes ahead`)
        : { text: `Held · ${why} · Continue now goes ahead, or it resumes at`, at: notice.until }
    }
    case 'not-cancelled':
      return untimed(
        `Could not cancel · ${NOT_CANCELLED[notice.why]}${'error' in notice ? ` (${notice.error})` : ''}`,
      )
    case 'delayed':
      return { text: `Could not resume (${notice.error}) · trying again at`, at: notice.until }
    case 'expired':
      return untimed(`Not resumed · ${EXPIRED[notice.why]}`)
    case 'gave-up': {
      if (notice.why === 'guard')
        return untimed(
          `Not resumed · ${guardText(notice.guard, settings)} · press Continue to go on`,
        )
      const why = 'error' in notice ? plainLine(redact(notice.error)) : GAVE_UP[notice.why]
      const reset = renewalOf(notice.end.ending)
      return reset && notice.why !== 'error' && reset.at > notice.end.at
        ? { text: `Not resumed · ${why} · press Resume when renewed to go on at`, at: reset.at }
        : untimed(`Not resumed · ${why}`)
    }
  }
}

/** Why an agent is stopped, and what became of its wait. Empty if it is not stopped. */
export const standingSentence = (
  { phase }: ResumeState,
  settings: ResumeSettings = defaultResumeSettings,
): string => {
  if (phase.kind === 'idle') return ''
  if (phase.kind === 'waiting' && phase.heldBy && isSpending(phase.heldBy))
    return `${cause(phase.end)} · held, as ${guardText(phase.heldBy, settings)}`
  const reason = phase.kind === 'offered' ? REASONS[phase.reason] : undefined
  return reason ? `${cause(phase.end)} · ${reason}` : cause(phase.end)
}
