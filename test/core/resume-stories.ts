// Stories for the resume state machine, and plain words for what it does at the end of one.
import { expect, test } from 'vitest'
import { defaultResumeSettings, initialState, step, withFacts } from '../../core/index.ts'

export const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000]

export const stop = (kind, at = null) => ({
  kind: 'stopped',
  stop: { kind, rule: 'test', reset: at && { at, source: 'header', precision: 'second' } },
})

export const turn = (ending, id = 'later', at = 0) => ({
  id,
  at,
  ending: typeof ending === 'string' ? { kind: ending } : ending,
  provider: 'claude',
  model: 'opus',
})

export const ROUTE = { account: 'me', provider: 'claude', model: 'opus' }

export const ended = (...args) => ({ kind: 'ended', end: turn(...args) })
export const found = (...args) => ({ kind: 'found', end: turn(...args) })
export const looked = (status, since = 'nothing') => ({ kind: 'looked', look: { status, since } })
export const failed = (what) => ({ kind: `${what}-failed`, error: 'no luck' })
export const handover = (outcome) => ({ kind: 'handover-ended', outcome })
export const restored = (agent = 'a') => ({ kind: 'restored', agent })
export const spoke = (at = 0) => ({ kind: 'spoke', at })
export const progressed = (at = 0) => ({ kind: 'progressed', at })
export const WON = { kind: 'claimed', won: true }
export const LOST = { kind: 'claimed', won: false }

/** The first stop is a limit that renews in an hour, so its wait ends at `DUE`. */
export const LIMITED = ended(stop('limit', HOUR), 'first')
export const DUE = HOUR + SECOND

export const OFFERED = [{ settings: { automatic: false } }, LIMITED]
export const ARMED = [...OFFERED, 'resume-when-renewed']
export const ASKED = [...OFFERED, 'continue']
export const WAITING = [LIMITED]
export const SUSPENDED = [...WAITING, 'suspend', WON]
export const CANCELLING = [...WAITING, 'cancel']
export const CANCELLED = [...CANCELLING, WON]
export const QUEUED = [...WAITING, DUE, 'tick']
export const CLAIMING = [...QUEUED, 'admitted']
export const RIVALLED = [...CLAIMING, LOST]
export const CLAIMED = [...CLAIMING, WON]
export const SENT = [...CLAIMED, looked('idle')]
export const DOUBTFUL = [...SENT, failed('send')]
export const RESUMED = [...SENT, 'sent']

/**
 * Returns the last transition of a story. A number sets the clock, a word is an event with no
 * fields, `{ facts }` adds to the ledger, and any other object with no `kind` changes the situation.
 * Answers are to the latest claim.
 */
export function play(story) {
  const settings = { ...defaultResumeSettings, automatic: true }
  const situation = { now: 0, deduplicates: false, ledger: {}, zone: 'UTC' }
  let last = { state: initialState('a'), effects: [] }
  let id
  for (const part of story) {
    const event = typeof part === 'string' ? { kind: part } : part
    if (typeof part === 'number') situation.now = part
    else if (event.kind)
      last = step(last.state, { id, route: ROUTE, ...event }, { ...situation, settings })
    else if (part.facts) situation.ledger = withFacts(situation.ledger, part.facts)
    else if (part.settings) Object.assign(settings, part.settings)
    else Object.assign(situation, part)
    for (const { facts = [] } of last.effects) situation.ledger = withFacts(situation.ledger, facts)
    id = last.effects.find(({ kind }) => kind === 'claim' || kind === 'look')?.id ?? id
  }
  return last
}

const words = (...parts) => parts.filter(Boolean).join(' ')

const phaseOf = ({ kind, reason, send, queued, recheck }) =>
  queued ? 'queued' : words(kind, reason, send?.stage, recheck && 'to recheck')

const deedOf = ({ kind, notice }) => (notice ? words(notice.kind, notice.why) : kind)

const BOOKKEEPING = ['save', 'forget', 'learn']

/** Each row is a title, a story, the phase that it ends in, and its last event's work and notices. */
export const outcomes = (rows) =>
  test.for(rows)('%s', ([, story, phase, ...deeds]) => {
    const { state, effects } = play(story)
    const done = effects.filter(({ kind }) => !BOOKKEEPING.includes(kind)).map(deedOf)
    expect([phaseOf(state.phase), ...done]).toEqual([phase, ...deeds])
  })
