import * as t from 'io-ts'
import { Finite, nullable, oneOf } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import type { ResumeState, TurnEnd } from './state.ts'

const Stop = t.type({
  kind: oneOf('limit', 'transient', 'billing', 'auth', 'context', 'other'),
  rule: t.string,
  reset: nullable(
    t.type({
      at: Finite,
      source: oneOf('header', 'payload', 'text'),
      precision: oneOf('second', 'approximate', 'coarse'),
    }),
  ),
})

const Ending = t.union([
  t.type({ kind: t.literal('stopped'), stop: Stop }),
  t.type({ kind: oneOf('finished', 'interrupted', 'awaiting-user', 'cut-off', 'silent') }),
])

const end = t.type({
  id: t.string,
  at: Finite,
  ending: Ending,
  provider: t.string,
  model: t.string,
})

export const basis = oneOf('header', 'payload', 'text', 'backoff')

const wait = t.intersection([
  t.type({
    armedAt: Finite,
    until: Finite,
    basis,
    attempt: Finite,
    byUser: t.boolean,
    quit: t.boolean,
  }),
  t.partial({ via: t.string }),
])

const send = t.type({
  stage: oneOf('claiming', 'rivalled', 'claimed', 'sent', 'doubtful'),
  manual: t.boolean,
  startedAt: Finite,
  lookAt: nullable(Finite),
  repeatable: t.boolean,
  error: nullable(t.string),
})

const reason = oneOf(
  'not-armed',
  'cancelled',
  'too-long',
  'gave-up',
  'overdue',
  'copy',
  'unconfirmed',
  'handed-over',
  'handover-unconfirmed',
)

const State = t.type({
  agent: t.string,
  phase: t.union([
    t.type({ kind: t.literal('idle') }),
    t.type({ kind: t.literal('offered'), end, reason }),
    t.type({
      kind: t.literal('offered'),
      end,
      reason: t.literal('handing-over'),
      held: nullable(wait),
    }),
    t.type({ kind: t.literal('waiting'), end, wait, queued: t.boolean }),
    t.type({ kind: t.literal('sending'), end, wait: nullable(wait), send }),
    t.type({ kind: t.literal('resumed'), end, wait: nullable(wait) }),
  ]),
  mode: oneOf('default', 'on', 'off'),
  counts: t.type({ attempts: Finite, fruitless: Finite, resumes: Finite, waited: Finite }),
  round: Finite,
  seen: t.type({ id: nullable(t.string), at: Finite }),
})

/** How an agent's resume state is stored. */
export const resumeFormat: Format<ResumeState> = storedFormat(1, State)

/** How a verdict is stored, by a host that loses the evidence for it. */
export const turnEndFormat: Format<TurnEnd> = storedFormat(1, end)
