// Facts about one route, for the tests of the ledger and of what stands on it.
import { defaultResumeSettings, withFacts } from '../../core/index.ts'
import { ROUTE } from './resume-stories.ts'

const about = (kind, at, fields) => ({ kind, route: ROUTE, at, ...fields })

export const on = (change, fact) => ({ ...fact, route: { ...ROUTE, ...change } })
export const resetAt = (at, source = 'header') => ({ at, source, precision: 'second' })
export const limited = (at, until, window = null) =>
  about('limited', at, { reset: resetAt(until), window })
export const refused = (at, retryAt, agent = 'b', since = at) =>
  about('refused', at, { agent, since, retryAt })
export const failure = (at, cause, retryAt = null) =>
  about('failed', at, { cause, detail: '', retryAt })
export const served = (at) => about('served', at)
export const sent = (at, first = true, agent = 'b') => about('sent', at, { agent, first })
export const left = (at) => about('left', at)
export const triedEarly = (at) => about('tried-early', at)
export const used = (usedPercent, resetsAt, minutes = 300, models = '') => ({
  minutes,
  models,
  usedPercent,
  resetsAt,
})
export const usage = (at, ...windows) => about('usage', at, { windows, paid: false })

export const ledgerOf = (facts) => withFacts({}, facts)
export const knowing = (facts, now, settings) => ({
  ledger: ledgerOf(facts),
  zone: 'UTC',
  now,
  settings: { ...defaultResumeSettings, ...settings },
})
