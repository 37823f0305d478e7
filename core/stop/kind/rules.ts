import { keeping, type Clues } from '../evidence/clues.ts'
import { isHeader } from '../evidence/fields.ts'
import { habitOf } from '../evidence/vendors.ts'
import { resetOf } from '../reset/reset.ts'
import { windowsIn } from '../reset/windows.ts'
import type { Stop } from '../stop.ts'
import { kindsNamed } from './codes.ts'
import { BAD_CREDENTIALS, FORBIDDEN } from './wording/auth.ts'
import * as billing from './wording/billing.ts'
import { TOO_LARGE } from './wording/context.ts'
import * as limit from './wording/limit.ts'
import { BAD_REQUEST, EXITED, INVALID_REQUEST, KILLED, LOCAL_LIMIT } from './wording/other.ts'
import { FAULT, NOT_YOUR_LIMIT, OWN_FAULT, OVERLOAD, TRY_AGAIN } from './wording/transient.ts'

type Test = (clues: Clues) => boolean

type Rule = readonly [name: string, kind: Stop['kind'], when: Test, and?: Test]

const says =
  (wording: RegExp): Test =>
  ({ words }) =>
    wording.test(words)

const opensWith =
  (wording: RegExp): Test =>
  ({ firstLine }) =>
    wording.test(firstLine)

const status =
  (from: number, to = from): Test =>
  ({ status = 0 }) =>
    status >= from && status <= to

const GATEWAY_COOLDOWN = /\(reset after [^)]{1,20}\)/

/** Rate-limit headers, and a gateway's own cooldown, come with every reply, whatever went wrong. */
const statesReset: Test = (clues) => {
  const text = clues.text.replace(GATEWAY_COOLDOWN, '')
  return resetOf(keeping({ ...clues, text }, (field) => !isHeader(field))) !== null
}

/** "Limit 30000, Requested 31617": the request would not fit even in an empty window. */
const asksForMoreThanAll: Test = ({ text }) => {
  if (!text.includes('Requested')) return false
  const [, most, requested] = /Limit:? (\d+), (?:Used:? \d+, )?Requested:? ~?(\d+)/.exec(text) ?? []
  return Number(most) > 0 && Number(requested) > Number(most)
}

const quotaComesBack: Test = (clues) => habitOf('quotaRenews', clues) ?? statesReset(clues)

const capComesBack: Test = (clues) => habitOf('capRenews', clues) ?? statesReset(clues)

/** Money is often only the way around a spent daily or monthly allowance. */
const onlyMoneyRanOut: Test = ({ words }) =>
  /spend|trial|payment/.test(words) || !limit.PERIODIC_ALLOWANCE.test(words)

/** Codex can say "out of credits", or nothing at all, when a plan's window has run out. */
const recordsFullWindow: Test = (clues) => windowsIn('body', clues).exhausted !== undefined

/** The first rule that applies decides. Meaning comes before keywords, and both before status. */
const RULES: readonly Rule[] = [
  ['process-died', 'other', opensWith(KILLED)],
  ['too-large', 'context', says(TOO_LARGE)],
  ['larger-than-allowance', 'context', asksForMoreThanAll],
  ['not-your-limit', 'transient', says(NOT_YOUR_LIMIT)],
  ['no-allowance', 'billing', says(billing.NO_ALLOWANCE)],

  ['renews', 'limit', says(limit.RENEWS)],
  ['window-behind-funds', 'limit', recordsFullWindow, says(billing.NO_FUNDS)],
  ['no-funds', 'billing', says(billing.NO_FUNDS), onlyMoneyRanOut],
  ['periodic-allowance', 'limit', says(limit.PERIODIC_ALLOWANCE)],
  ['quota-as-throttle', 'limit', says(billing.UNPAID_QUOTA), quotaComesBack],
  ['unpaid-quota', 'billing', says(billing.UNPAID_QUOTA)],
  ['cap-that-renews', 'limit', says(billing.SPEND_CAP), capComesBack],
  ['spend-cap', 'billing', says(billing.SPEND_CAP)],
  ['paid-feature', 'billing', says(billing.PAID_FEATURE)],

  ['local-limit', 'other', says(LOCAL_LIMIT)],
  ['plan-allowance', 'limit', says(limit.PLAN_ALLOWANCE)],
  ['overload', 'transient', says(OVERLOAD)],
  ['throttle', 'limit', says(limit.THROTTLE)],
  ['status-402', 'billing', status(402)],
  ['allowance', 'limit', says(limit.ANY_ALLOWANCE)],
  ['bad-credentials', 'auth', says(BAD_CREDENTIALS)],
  ['process-died', 'other', opensWith(EXITED)],
  ['pay', 'billing', says(billing.PAY)],
  ['bad-request', 'other', says(BAD_REQUEST)],
  ['forbidden', 'auth', says(FORBIDDEN)],

  ['status-401', 'auth', status(401)],
  ['status-403', 'auth', status(403)],
  ['status-408', 'transient', status(408)],
  ['status-413', 'context', status(413)],
  ['status-429', 'limit', status(429)],
  ['own-fault', 'transient', status(400, 499), says(OWN_FAULT)],
  ['status-4xx', 'other', status(400, 499)],
  ['status-5xx', 'transient', status(500, 599)],

  ['invalid-request', 'other', says(INVALID_REQUEST)],
  ['fault', 'transient', says(FAULT)],
  ['window-exhausted', 'limit', recordsFullWindow],
  ['stated-reset', 'limit', statesReset],
  ['try-again', 'transient', says(TRY_AGAIN)],
]

/** The kind of stop that the clues point to, and the rule that says so. */
export const kindOf = (clues: Clues): Pick<Stop, 'kind' | 'rule'> => {
  const named = kindsNamed(clues.codes)
  const rules = named ? RULES.filter(([, kind]) => named.includes(kind)) : RULES
  const found = rules.find(([, , when, and]) => when(clues) && (and?.(clues) ?? true))
  if (found) return { kind: found[1], rule: found[0] }
  return named ? { kind: named[0], rule: 'host-code' } : { kind: 'other', rule: 'unrecognised' }
}
