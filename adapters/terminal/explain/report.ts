import { offersFor } from '../../../core/public.ts'
import { causeWords, formatDuration, formatTime } from '../../../ports/host.ts'
import type { Offer, QuotaWindow, Reset, Stop } from '../../../core/public.ts'
import { CLI_NAMES, quote } from '../wording.ts'
import type { Verdict } from './verdict.ts'

/** Where and when a report is read. */
export interface View {
  readonly now: number
  readonly zone: string
  readonly bold: (text: string) => string
}

/** Where a reset was stated. */
const SOURCES: Record<Reset['source'], string> = {
  header: 'the provider',
  payload: 'the provider',
  text: 'the message',
}

/** What the reader can do. */
const OFFERS: Record<Offer, string> = {
  continue: 'tell it to continue',
  'resume-when-renewed': 'continue after the reset',
  handover: 'give the output of `turnkeeper brief` to another agent',
}

/** What must be put right first, where waiting will not help. */
const REMEDIES: Partial<Record<Stop['kind'], string>> = {
  billing: 'add credit and tell it to continue',
  auth: 'log in again or replace the key, and tell it to continue',
  context: 'compact the conversation, or start a new one',
}

const MINUTE = 60_000

const when = (at: number, { now, zone }: View): string => {
  const distance = formatDuration(Math.abs(at - now))
  return `${formatTime(at, now, zone)} (${at > now ? `in ${distance}` : `${distance} ago`})`
}

const resetText = ({ kind, reset }: Stop, view: View): string | undefined => {
  if (reset) return `${when(reset.at, view)}, from ${SOURCES[reset.source]}`
  return kind === 'limit' ? 'not stated' : undefined
}

const usageText = ({ usedPercent, minutes }: QuotaWindow): string =>
  `${Math.round(usedPercent)}% of ${minutes ? `the ${formatDuration(minutes * MINUTE)}` : 'a'} window`

/** Says that the verdict rests on an incomplete record, if it does. */
export const damageNote = ({ transcript }: Verdict): string | undefined =>
  transcript?.damaged
    ? `skipped ${transcript.damaged} torn or damaged line(s) near the end, which may hide the ending`
    : undefined

const row = (label: string, value: string): string => `  ${label.padEnd(9)}${value}`

/** A verdict in words: a headline, then one fact a line. */
export const reportOn = (verdict: Verdict, view: View): string => {
  const { ending, turn, transcript } = verdict
  if (ending.kind === 'running')
    return [
      view.bold('Running: a live process is working on this turn'),
      row('Active', when(turn.endedAt, view)),
    ].join('\n')

  const stop = ending.kind === 'stopped' ? ending.stop : undefined
  const waiting =
    transcript &&
    turn.retryAt !== undefined &&
    `${CLI_NAMES[transcript.cli]} is itself waiting to retry at ${when(turn.retryAt, view)}`
  const remedy = stop && REMEDIES[stop.kind]
  const offers = offersFor(ending, view.now)
  const steps = remedy
    ? [remedy, ...(offers.includes('handover') ? [OFFERS.handover] : [])]
    : offers.map((offer) => OFFERS[offer])

  const rows = Object.entries({
    'Read as': transcript
      ? `${transcript.cli === 'opencode' ? 'an' : 'a'} ${CLI_NAMES[transcript.cli]} session`
      : 'the text of an error',
    Ended: `${when(turn.endedAt, view)}, ${view.zone} time`,
    Message: turn.outcome.kind === 'failed' ? quote(turn.outcome.failure.text) : undefined,
    Window: stop?.window && quote(stop.window),
    Resets: stop && resetText(stop, view),
    Usage: transcript?.usage.map(usageText).join(', '),
    Warning: damageNote(verdict),
    Waiting: transcript?.waitCancelled ? 'no, as the automatic continue was cancelled' : waiting,
    Next: waiting ? undefined : steps.join(', or '),
  }).flatMap(([label, value]) => (value ? [row(label, value)] : []))

  return [view.bold(causeWords(ending).headline), ...rows].join('\n')
}
