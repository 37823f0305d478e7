import * as t from 'io-ts'
import { Finite, nullable, oneOf } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import { WHYS } from '../quota/guards.ts'
import { initialState, type ResumeState, type TurnEnd } from './state.ts'

export const reset = t.type({
  at: Finite,
  source: oneOf('header', 'payload', 'text'),
  precision: oneOf('second', 'approximate', 'coarse'),
})

export const route = t.type({ account: t.string, provider: t.string, model: t.string })

const Stop = t.intersection([
  t.partial({ window: t.string }),
  t.type({
    kind: oneOf('limit', 'transient', 'billing', 'auth', 'context', 'other'),
    rule: t.string,
    reset: nullable(reset),
  }),
])

const Ending = t.union([
  t.type({ kind: t.literal('stopped'), stop: Stop }),
  t.type({ kind: oneOf('finished', 'interrupted', 'awaiting-user', 'cut-off', 'silent') }),
])

const end = t.intersection([
  t.partial({
    account: t.string,
    workspace: t.type({ branch: nullable(t.string), commit: nullable(t.string) }),
  }),
  t.type({
    id: t.string,
    at: Finite,
    ending: Ending,
    provider: t.string,
    model: t.string,
  }),
])

const basis = oneOf('header', 'payload', 'text', 'backoff')

const wait = t.intersection([
  t.type({
    armedAt: Finite,
    until: Finite,
    basis,
    attempt: Finite,
    byUser: t.boolean,
    quit: t.boolean,
  }),
  t.partial({ via: t.string, route, early: t.boolean, pinned: t.boolean }),
])

const send = t.type({
  stage: oneOf('claiming', 'rivalled', 'claimed', 'sent', 'doubtful'),
  manual: t.boolean,
  startedAt: Finite,
  lookAt: nullable(Finite),
  failures: Finite,
  repeatable: t.boolean,
  error: nullable(t.string),
})

const reason = oneOf(
  'not-armed',
  'cancelled',
  'too-long',
  'gave-up',
  'held',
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
      kind: t.literal('cancelling'),
      end,
      why: oneOf('asked', 'off', 'handed-over'),
      retryAt: nullable(Finite),
      failed: t.boolean,
    }),
    t.type({ kind: t.literal('handing-over'), end, held: nullable(wait) }),
    t.type({
      kind: t.literal('waiting'),
      end,
      wait,
      queued: t.boolean,
      recheck: nullable(t.type({ at: nullable(Finite), failures: Finite })),
      earlyAt: nullable(Finite),
      heldBy: nullable(oneOf(...WHYS)),
    }),
    t.type({ kind: t.literal('sending'), end, wait: nullable(wait), send }),
    t.type({ kind: t.literal('resumed'), end, wait: nullable(wait) }),
  ]),
  mode: oneOf('default', 'on', 'off', 'unknown'),
  handedOver: t.boolean,
  counts: t.type({ attempts: Finite, fruitless: Finite, resumes: Finite, waited: Finite }),
  user: t.type({ spokeAt: nullable(Finite), paid: t.boolean }),
  unattended: t.boolean,
  restoredAt: Finite,
  round: Finite,
  seen: t.type({ id: nullable(t.string), at: Finite, heardAt: Finite }),
})

const Version1 = t.type({ phase: t.UnknownRecord, seen: t.UnknownRecord })

const upgradePhase = (phase: Readonly<Record<string, unknown>>): unknown => {
  const { kind, end, reason, held, send } = phase
  if (reason === 'handing-over') return { kind: reason, end, held }
  if (kind === 'waiting') return { ...phase, recheck: null, earlyAt: null, heldBy: null }
  if (!t.UnknownRecord.is(send)) return phase
  // Version 1 counted a resume when it was claimed, and a send in doubt is not counted again.
  const stage = send.stage === 'claimed' ? 'doubtful' : send.stage
  return { ...phase, send: { ...send, stage, failures: 0 } }
}

const upgrade = (old: unknown): unknown =>
  Version1.is(old) && {
    ...initialState(''),
    ...old,
    phase: upgradePhase(old.phase),
    seen: { ...old.seen, heardAt: 0 },
  }

/** How an agent's resume state is stored. */
export const resumeFormat: Format<ResumeState> = storedFormat(2, State, upgrade)

/** How a verdict is stored, by a host that loses the evidence for it. */
export const turnEndFormat: Format<TurnEnd> = storedFormat(1, end)
