// Every transition of one agent's resuming. `TABLE`, at the end, says which event does what in
// which phase. Hosts repeat and reorder their reports, so any other pair is ignored.
//
//   idle ── a stop ──> offered ── arm, or automatic mode ──> waiting
//   waiting ── due, and admitted by its queue ──> sending ──> resumed ── progress ──> idle
//   sending ── certainly nothing was sent ──> waiting
//   waiting ── cancel ──> cancelling ──> offered
//   waiting, offered ── suspend ──> handing-over ──> offered, or waiting again
//
// A message is sent exactly once by four steps: claim, save, look at the agent, send. A claim is
// named by the turn and a round, and only one process can win it. Cancelling and handing over take
// the same claim, so they stop every process. A round is left only once its claim is taken.
import { admit, isSpending, type Ask, type Why } from '../quota/guards.ts'
import { latest, paidFor, withFacts, type QuotaFact, type Route } from '../quota/ledger.ts'
import { DAY, SECOND } from '../time/units.ts'
import type { Answer, Notice, ResumeEffect, ResumeEvent, Situation, Transition } from './events.ts'
import * as policy from './policy.ts'
import { earlyFrom, factOf, routeOf, withKnownReset } from './quota.ts'
import { IDLE, initialState, pendingWait } from './state.ts'
import type { Phase, Reason, ResumeState, Send, TurnEnd, Wait } from './state.ts'

/** Long enough for a send that may have been made to show in the conversation. */
const SETTLE = 2 * SECOND
const BUSY_RECHECK = 5 * SECOND

/** The user's chance to cancel a wait that fell due while nothing was running. */
const COUNTDOWN = 10 * SECOND

/** Past this, nobody still expects the message. */
const TOO_LATE = DAY

/** A host may stamp a message or a reply this much later than the end of the turn that it began. */
const SKEW = 5 * SECOND

type PhaseKind = Phase['kind']
type EventKind = ResumeEvent['kind']
type Cancelled = Extract<Notice, { kind: 'cancelled' }>['why']

/** All that one transition sees. */
interface Input<
  P extends PhaseKind = PhaseKind,
  E extends EventKind = EventKind,
> extends Situation {
  readonly state: ResumeState
  readonly phase: Phase & { readonly kind: P }
  readonly event: ResumeEvent & { readonly kind: E }
}

// Moves that every phase shares.

const stay = (state: ResumeState): Transition => ({ state, effects: [] })

const enter = (state: ResumeState, phase: Phase, ...effects: ResumeEffect[]): Transition => ({
  state: { ...state, phase },
  effects,
})

const andThen = (first: Transition, next: (state: ResumeState) => Transition): Transition => {
  const { state, effects } = next(first.state)
  return { state, effects: [...first.effects, ...effects] }
}

const notify = (notice: Notice): ResumeEffect => ({ kind: 'notify', notice })

const learn = (facts: readonly QuotaFact[]): ResumeEffect[] =>
  facts.length > 0 ? [{ kind: 'learn', facts }] : []

/** Unlike `encodeURIComponent`, this takes any string. */
const escaped = (id: string): string =>
  id.replace(/[^\w-]/g, (unit) => `%${unit.charCodeAt(0).toString(16)}.`)

/** Names the claim, and the message, of the current round. */
const sendId = (state: ResumeState, end: TurnEnd): string =>
  `turnkeeper:${escaped(state.agent)}:${escaped(end.id)}:${state.round}`

const claim = (state: ResumeState, end: TurnEnd): ResumeEffect => ({
  kind: 'claim',
  id: sendId(state, end),
})

const look = (state: ResumeState, end: TurnEnd): ResumeEffect => ({
  kind: 'look',
  id: sendId(state, end),
  end,
})

const nextRound = (state: ResumeState): ResumeState => ({ ...state, round: state.round + 1 })

/** Ends a wait, and leaves the turn to the user. */
const handBack = (state: ResumeState, reason: Reason, notice: Notice): Transition =>
  enter(state, { kind: 'offered', end: notice.end, reason }, notify(notice))

const giveUp = (state: ResumeState, end: TurnEnd, error: string | null = null): Transition =>
  handBack(
    nextRound(state),
    'unconfirmed',
    error === null
      ? { kind: 'gave-up', why: 'unconfirmed', end }
      : { kind: 'gave-up', why: 'error', error, end },
  )

const refuse = (state: ResumeState, end: TurnEnd, guard: Why): Transition =>
  handBack(state, 'held', { kind: 'gave-up', why: 'guard', guard, end })

const askFor = (
  purpose: Ask['purpose'],
  { agent, user }: ResumeState,
  end: TurnEnd,
  wait: Wait | null = null,
): Ask => ({
  purpose,
  agent,
  user,
  route: routeOf(end, wait),
  afterFault: policy.causeOf(end.ending) === 'transient',
  pinned: wait?.pinned,
})

/** The user is here, so the work is theirs until we next start a turn. */
const attended = (state: ResumeState, spokeAt: number): ResumeState => ({
  ...state,
  user: { ...state.user, spokeAt },
  unattended: false,
})

const markResumed = (
  state: ResumeState,
  phase: Input<'waiting' | 'sending'>['phase'],
): Transition => {
  const { end, wait } = phase
  const kept = phase.kind === 'sending' && phase.send.manual ? null : wait
  return enter(state, { kind: 'resumed', end, wait }, notify({ kind: 'resumed', end, wait: kept }))
}

/** Leaves the current turn behind, and says what became of its wait. */
const leave = (state: ResumeState, why: Cancelled): Transition => {
  const { phase } = state
  // The agent can answer before the host has confirmed the send.
  if (phase.kind === 'sending' && phase.send.stage === 'sent')
    return andThen(markResumed(state, phase), (resumed) => enter(resumed, IDLE))
  const promised =
    phase.kind === 'waiting' ||
    phase.kind === 'sending' ||
    phase.kind === 'cancelling' ||
    (phase.kind === 'handing-over' && phase.held !== null)
  return promised
    ? enter(state, IDLE, notify({ kind: 'cancelled', why, end: phase.end }))
    : enter(state, IDLE)
}

const withProgress = (state: ResumeState): ResumeState => ({
  ...state,
  counts: { ...state.counts, attempts: 0, fruitless: 0 },
})

const hasSent = (send: Send): boolean => send.stage === 'sent' || send.stage === 'doubtful'

/** Counts a resume that another process may have made, so that rivals share one bound. */
const withRivalsResume = (state: ResumeState, { now, ledger }: Situation): ResumeState => {
  const { phase, counts } = state
  if (phase.kind === 'idle' || phase.kind === 'resumed') return state
  // A fallback model can resume even a stop that waiting would not mend.
  const isUnarmed = phase.kind === 'offered' && phase.reason === 'not-armed'
  if (isUnarmed && !policy.canPass(phase.end.ending)) return state
  if (phase.kind === 'sending' && hasSent(phase.send)) return state
  const { end } = phase
  const wait = phase.kind === 'waiting' ? phase.wait : null
  const awaitsReset = wait
    ? wait.basis !== 'backoff' && !wait.via
    : 'reason' in phase && phase.reason === 'not-armed'
  const sentAt = latest(ledger, routeOf(end), 'sent')?.at ?? -Infinity
  const isTooSoon =
    awaitsReset && (policy.renewalOf(end.ending)?.at ?? now) > now && sentAt < end.at
  return isTooSoon ? state : { ...state, counts: { ...counts, resumes: counts.resumes + 1 } }
}

// What the host reports.

/** A stop shows its own error, but nothing else would tell the user about the other endings. */
const announce = (state: ResumeState): Transition => {
  const { phase } = state
  return phase.kind === 'offered' && phase.end.ending.kind !== 'stopped'
    ? enter(state, phase, notify({ kind: 'offered', end: phase.end }))
    : stay(state)
}

const offer = (state: ResumeState, end: TurnEnd, anyStop = false): Transition =>
  policy.offersFor(end.ending, Infinity).length > 0 || (anyStop && end.ending.kind === 'stopped')
    ? announce({ ...state, phase: { kind: 'offered', end, reason: 'not-armed' } })
    : enter(state, IDLE)

const waiting = (end: TurnEnd, wait: Wait): Phase & { kind: 'waiting' } => ({
  kind: 'waiting',
  end,
  wait: wait.early ? { ...wait, early: false } : wait,
  queued: false,
  recheck: null,
  earlyAt: null,
  heldBy: null,
})

const startWait = (
  state: ResumeState,
  end: TurnEnd,
  terms: Omit<Wait, 'armedAt' | 'quit'>,
  situation: Situation,
): Transition => {
  const { now, settings } = situation
  // `pi -p` can be killed before it saves, so its wait starts out marked as quit.
  const wait = { ...terms, armedAt: now, quit: settings.maxHold !== null && !settings.outlives }
  const armed = notify({ kind: 'waiting', end, wait })
  // The user may still be here, so now is the time to say that a guard will hold it.
  const due = admit(askFor('resume', state, end, wait), { ...situation, now: wait.until })
  if (due.kind === 'go' || !isSpending(due.why)) return enter(state, waiting(end, wait), armed)
  const until = due.kind === 'wait' ? due.until : null
  const held = notify({ kind: 'held', guard: due.why, until, end })
  return enter(state, { ...waiting(end, wait), heldBy: due.why }, armed, held)
}

/** Arms the wait that a plan calls for, or says why there is none. */
const follow = (
  state: ResumeState,
  end: TurnEnd,
  plan: policy.Plan | null,
  byUser: boolean,
  situation: Situation,
): Transition => {
  if (plan?.kind === 'wait') return startWait(state, end, { ...plan.terms, byUser }, situation)
  if (plan?.kind !== 'give-up') return offer(state, end)
  const reason = plan.why === 'too-long' ? 'too-long' : 'gave-up'
  return handBack(withProgress(state), reason, { kind: 'gave-up', why: plan.why, end })
}

/** What a turn's end teaches. Of an unknown account, only our own try concerns its queue. */
const factsOf = ({ state, phase, event: { end }, ...situation }: Input<PhaseKind, 'ended'>) => {
  const tried = (phase.kind === 'sending' || phase.kind === 'resumed') && phase.wait
  const fact = factOf(state.agent, end, state.counts, situation)
  if (!fact || !(end.account || tried)) return []
  if (!tried || !policy.isRefusedEarly({ end: phase.end, wait: tried }, end.ending)) return [fact]

  // A refused early try shows that the limit stands as it was first stated.
  const first = factOf(state.agent, phase.end, state.counts, situation)
  const restated = fact.kind === 'refused' && first?.kind === 'limited' && { ...first, at: end.at }
  const triedEarly: QuotaFact = { kind: 'tried-early', route: fact.route, at: end.at }
  return [restated || ('retryAt' in fact ? { ...fact, retryAt: tried.until } : fact), triedEarly]
}

/** Only the user's word, or work done, lifts a cancel. A turn that nobody typed does not. */
const isCancelled = ({ phase }: ResumeState): boolean =>
  phase.kind === 'offered' && phase.reason === 'cancelled'

const onEnded = (input: Input<PhaseKind, 'ended'>): Transition => {
  const { phase, now, settings, event } = input
  const facts = factsOf(input)
  // A turn that nobody typed and that did nothing leaves the stop as it was.
  const isEmpty = ['silent', 'cut-off'].includes(event.end.ending.kind)
  const told =
    isEmpty && phase.kind === 'waiting' ? { ...event.end, ending: phase.end.ending } : event.end
  const end = withKnownReset(told, withFacts(input.ledger, facts), now)
  const { ending } = end
  const promised = 'wait' in phase && phase.wait ? { end: phase.end, wait: phase.wait } : null
  const learnt = (state: ResumeState, retryAt?: number): Transition => ({
    state,
    effects: learn(
      facts.map((fact) => (fact.kind === 'failed' && retryAt ? { ...fact, retryAt } : fact)),
    ),
  })
  // The host is retrying by itself, and will report this turn again.
  if ('retryAt' in ending)
    return andThen(learnt(input.state), (state) => (promised ? stay(state) : offer(state, end)))

  const seen = { ...input.state.seen, id: end.id, at: end.at }
  const isAgain = 'end' in phase && phase.end.id === end.id
  const counted = isAgain ? input.state : withRivalsResume(input.state, input)
  // A message that we missed counts from now.
  const user = { ...counted.user, spokeAt: counted.user.spokeAt ?? end.at }
  const state = { ...counted, seen, user }
  if (isCancelled(state) && (isEmpty || policy.canPass(ending)))
    return learnt({ ...state, round: 0, phase: { kind: 'offered', end, reason: 'cancelled' } })
  const byUser = promised?.wait.byUser === true
  const arms = phase.kind !== 'handing-over' && (byUser || policy.isAutomatic(state, settings))
  const plan = arms
    ? policy.planAfter(promised, end, settings, now, state.counts, event.relief ?? null)
    : null
  const fresh = { ...(ending.kind === 'stopped' ? state : withProgress(state)), round: 0 }

  // A wait carries across a further stop, so the user hears only of its new time.
  const ownRetry = plan?.kind === 'wait' && !plan.terms.via ? plan.terms.until : undefined
  const left = andThen(learnt(fresh, ownRetry), (next) =>
    plan?.kind === 'wait' && pendingWait(state)
      ? stay(next)
      : leave(next, ending.kind === 'interrupted' ? 'interrupted' : 'went-on'),
  )
  // A wait that is already armed is kept, however long the user has been away.
  const arming = plan?.kind === 'wait' && !promised ? admit(askFor('arm', state, end), input) : null
  return andThen(left, (next) =>
    arming?.kind === 'refuse'
      ? refuse(next, end, arming.why)
      : follow(next, end, plan, byUser, input),
  )
}

/** Stops unattended work that a guard holds, as if it had met a limit that resets when it may go. */
const onBetweenTools = (input: Input<PhaseKind, 'between-tools'>): Transition => {
  const { state, event, now, settings } = input
  const asked = { ...event.end, ending: { kind: 'cut-off' } } as const
  const step = state.unattended ? admit(askFor('step', state, asked), input) : null
  if (!step || step.kind === 'go' || event.end.id === state.seen.id) return stay(state)

  const reset =
    step.kind === 'wait'
      ? ({ at: step.until, source: 'payload', precision: 'second' } as const)
      : null
  const stop = { kind: 'limit', rule: `guard ${step.why}`, reset } as const
  const end: TurnEnd = { ...event.end, ending: { kind: 'stopped', stop } }
  const seen = { ...state.seen, id: end.id, at: end.at }
  const paused = { ...withProgress(state), seen, round: 0 }
  if (isCancelled(state)) return enter(paused, { kind: 'offered', end, reason: 'cancelled' })
  // A turn that nobody typed can begin during a wait, which then carries on as this one.
  const promised = state.phase.kind === 'waiting' ? state.phase.wait : null
  const mayWait = promised || policy.isAutomatic(state, settings)
  const arming = promised ? step : admit(askFor('arm', state, end), input)
  // The claim keeps a rival from resuming it as well, under its old name.
  const taken = state.phase.kind === 'waiting' && claim(state, state.phase.end)
  const left = taken ? { state: paused, effects: [taken] } : leave(paused, 'went-on')
  return andThen(left, (next) => {
    if (step.kind === 'refuse' || !mayWait) return refuse(next, end, step.why)
    if (arming.kind === 'refuse') return refuse(next, end, arming.why)
    const plan = policy.planFor(end.ending, { ...settings, maxWait: Infinity }, now, next.counts)
    return follow(next, end, plan, promised?.byUser === true, input)
  })
}

const onFound = (input: Input<PhaseKind, 'found'>): Transition => {
  const { state, phase, event, ledger, now } = input
  if ('end' in phase && phase.end.id === event.end.id) return announce(state)
  // The claim keeps a rival from resuming the turn that the user has moved away from.
  const dropped = { state, effects: phase.kind === 'waiting' ? [claim(state, phase.end)] : [] }
  const left = andThen(dropped, (next) => leave(next, 'moved'))
  const end = withKnownReset(event.end, ledger, now)
  const offered = andThen(left, (next) => offer({ ...next, round: 0 }, end, event.anyStop))
  return andThen(offered, (next) => recall(next, input))
}

const hearing = (state: ResumeState, heardAt: number): ResumeState => ({
  ...state,
  seen: { ...state.seen, heardAt },
})

/** A user whose own turn gets a paid reply has accepted that. Another agent's reply says nothing. */
const withConsent = (state: ResumeState, route: Route, { ledger, now }: Situation): ResumeState => {
  const { user, unattended } = state
  const report = paidFor(ledger, route, now)
  const isPaid = report && report.at > report.since && report.at >= (user.spokeAt ?? Infinity)
  return isPaid && !unattended ? { ...state, user: { ...user, paid: true } } : state
}

const onProgressed = (input: Input<PhaseKind, 'progressed'>): Transition => {
  const { at, route } = input.event
  const heard = hearing(withRivalsResume(input.state, input), at)
  return leave(withProgress(route ? withConsent(heard, route, input) : heard), 'went-on')
}

const onSpoke = ({ state, event }: Input<PhaseKind, 'spoke'>): Transition => {
  const counts = { ...state.counts, resumes: 0 }
  const user = { spokeAt: event.at, paid: false }
  return leave(
    { ...hearing(state, event.at), handedOver: false, counts, user, unattended: false },
    'spoke',
  )
}

const onArchived = ({ state }: Input): Transition =>
  andThen(leave(state, 'archived'), ({ agent, seen }) => stay({ ...initialState(agent), seen }))

const onQuit = ({ state, phase }: Input<'waiting' | 'sending'>): Transition => {
  const wait = pendingWait(state)
  return wait ? enter(state, { ...phase, wait: { ...wait, quit: true } }) : stay(state)
}

/** Work that has not been sent yet must not start as the host closes. */
const onQuitSending = (input: Input<'sending'>): Transition =>
  andThen(hindered(input, null), (state) =>
    'queued' in state.phase ? onQuit({ ...input, state, phase: state.phase }) : onQuit(input),
  )

// What the user asks.

const isOpen = ({ phase, now }: Input<'offered' | 'cancelling'>): boolean =>
  !(phase.kind === 'offered' && phase.reason === 'handed-over') &&
  !policy.isRetrying(phase.end.ending, now)

const onArm = (input: Input<'offered' | 'waiting'>): Transition => {
  const { state, phase, settings, now } = input
  const reset = policy.renewalOf(phase.end.ending)
  // A wait may be retrying by the backoff, because the reset is beyond `maxWait`.
  const isArmable =
    phase.kind === 'offered' ? isOpen({ ...input, phase }) : phase.wait.until < (reset?.at ?? 0)
  if (reset === null || !isArmable) return stay(state)
  const mode = state.mode === 'unknown' ? 'default' : state.mode
  const terms = { ...policy.waitForReset(reset, settings, now), byUser: true }
  return startWait({ ...attended(state, now), mode }, phase.end, terms, input)
}

const onAdopt = (input: Input<'offered'>): Transition => {
  const { state, phase, settings, now } = input
  const { end, reason } = phase
  const isWanted = reason === 'not-armed' && policy.isAutomatic(state, settings)
  // Work that could have gone on long ago must not start by surprise.
  const isCurrent = now - (policy.renewalOf(end.ending)?.at ?? end.at) <= TOO_LATE
  const plan = policy.planFor(end.ending, settings, now, state.counts)
  return isWanted && isCurrent && plan.kind === 'wait'
    ? follow(attended(state, now), end, plan, false, input)
    : stay(state)
}

const onArmAt = (input: Input<'offered' | 'waiting', 'arm-at'>): Transition => {
  const { state, phase, event, now } = input
  if (phase.kind === 'offered' && !isOpen({ ...input, phase })) return stay(state)
  const terms = { until: Math.max(now, event.until), basis: 'text', attempt: 0 } as const
  return startWait(attended(state, now), phase.end, { ...terms, byUser: true, pinned: true }, input)
}

const onContinue = (input: Input<'offered' | 'cancelling'>): Transition =>
  isOpen(input) ? startSend(input.state, input.phase.end, null, true, input.now) : stay(input.state)

/** The user's own Continue is for the model in front of them. */
const onContinueNow = ({ state, phase, now }: Input<'waiting'>): Transition =>
  startSend(state, phase.end, phase.wait.via ? null : phase.wait, true, now)

const cancel = (state: ResumeState, why: 'asked' | 'off' | 'handed-over'): Transition => {
  const { phase } = state
  if (phase.kind === 'idle' || phase.kind === 'offered' || phase.kind === 'cancelling')
    return stay(state)
  const { end } = phase
  const done: Notice = { kind: 'cancelled', why, end }
  const cancelling: Phase = { kind: 'cancelling', end, why, retryAt: null, failed: false }

  if (phase.kind === 'waiting') return enter(state, cancelling, claim(state, end))
  if (phase.kind === 'handing-over')
    return phase.held ? enter(state, { ...phase, held: null }, notify(done)) : stay(state)
  // Too late to stop the send, but the wait must not carry on to the next stop.
  if (phase.kind === 'resumed') return enter(state, { ...phase, wait: null })

  switch (phase.send.stage) {
    case 'claiming':
      return enter(state, cancelling)
    case 'claimed':
      return handBack(nextRound(state), 'cancelled', done)
    case 'rivalled':
      return cancelTooLate(state, end)
    case 'sent':
      return enter(
        state,
        { ...phase, wait: null, send: { ...phase.send, repeatable: false } },
        notify({ kind: 'not-cancelled', why: 'sent', end }),
      )
    case 'doubtful':
      return handBack(nextRound(state), 'unconfirmed', { kind: 'not-cancelled', why: 'sent', end })
  }
}

/** A rival that found the agent busy waits in the next round, so that claim can still stop it. */
const cancelTooLate = (state: ResumeState, end: TurnEnd): Transition =>
  andThen({ state, effects: [claim(nextRound(state), end)] }, (next) =>
    handBack(next, 'unconfirmed', { kind: 'not-cancelled', why: 'rival', end }),
  )

const onCancelClaimed = ({ state, phase, event }: Input<'cancelling', 'claimed'>): Transition =>
  event.won
    ? handBack(nextRound(state), 'cancelled', { kind: 'cancelled', why: phase.why, end: phase.end })
    : cancelTooLate(state, phase.end)

const onCancelFailed = (input: Input<'cancelling', 'claim-failed'>): Transition => {
  const { state, phase, event, now } = input
  const notice: Notice = { kind: 'not-cancelled', why: 'error', error: event.error, end: phase.end }
  const retrying = { ...phase, retryAt: now + BUSY_RECHECK, failed: true }
  return enter(state, retrying, ...(phase.failed ? [] : [notify(notice)]))
}

// Waiting.

/** An agent that could not be sent to is watched with no claim held, so a crash loses nothing. */
const onDue = ({ state, phase }: Input<'waiting'>): Transition =>
  phase.recheck
    ? enter(state, { ...phase, recheck: { ...phase.recheck, at: null } }, look(state, phase.end))
    : enter(state, { ...phase, queued: true })

/** Keeps a wait whose agent is busy or, given an error, out of reach. */
const putOff = (
  state: ResumeState,
  { end, wait, failures }: { end: TurnEnd; wait: Wait; failures: number },
  error: string | null,
  { now, settings }: Situation,
): Transition => {
  if (error === null)
    return enter(state, { ...waiting(end, wait), recheck: { at: now + BUSY_RECHECK, failures } })
  const until = now + policy.retryDelay(failures, settings)
  const phase = { ...waiting(end, wait), recheck: { at: until, failures: failures + 1 } }
  return enter(state, phase, notify({ kind: 'delayed', end, error, until }))
}

const onReachable = (input: Input<'waiting'>): Transition =>
  input.phase.recheck?.at && !input.phase.queued ? onDue(input) : stay(input.state)

const onRechecked = (input: Input<'waiting', 'looked' | 'look-failed'>): Transition => {
  const { state, phase, event } = input
  if (phase.recheck?.at !== null || phase.queued) return stay(state)
  const held = { ...phase, failures: phase.recheck.failures }
  if (event.kind === 'look-failed') return putOff(state, held, event.error, input)
  return (
    overtaken({ ...input, event }) ??
    (event.look.status === 'idle'
      ? enter(state, { ...phase, queued: true })
      : putOff(state, held, null, input))
  )
}

/** Takes up a reset that another agent has learnt, or the news that the limit has lifted. */
const onQuotaChanged = (input: Input<'waiting'>): Transition => {
  const { state, phase, ledger, settings, now } = input
  const { wait } = phase
  const end = wait.via || wait.pinned ? phase.end : withKnownReset(phase.end, ledger, now)
  if (end !== phase.end) {
    const patient = wait.byUser ? { ...settings, maxWait: Infinity } : settings
    return follow(
      state,
      end,
      policy.planFor(end.ending, patient, now, state.counts),
      wait.byUser,
      input,
    )
  }
  const from = earlyFrom(state, phase, input)
  const earlyAt = from === null ? null : Math.max(from, phase.earlyAt ?? now)
  return earlyAt === phase.earlyAt ? stay(state) : enter(state, { ...phase, earlyAt })
}

const onAdmitted = (input: Input<'waiting'>): Transition => {
  const { state, phase, now } = input
  const { end, wait, recheck } = phase
  if (!phase.queued) return stay(state)
  if (now >= wait.until) return startSend(state, end, wait, false, now, recheck?.failures)
  return now >= (earlyFrom(state, phase, input) ?? Infinity)
    ? startSend(state, end, { ...wait, early: true }, false, now, recheck?.failures)
    : enter(state, waiting(end, wait))
}

const onDeferred = (input: Input<'waiting', 'deferred'>): Transition => {
  const { state, phase, settings } = input
  const { admission } = input.event
  const { end, wait } = phase
  if (!phase.queued) return stay(state)
  if (admission.kind === 'refuse') return refuse(state, end, admission.why)
  const { until: at, why } = admission
  if (policy.isTooLong(at - wait.armedAt, state.counts, settings))
    return follow(state, end, { kind: 'give-up', why: 'too-long' }, wait.byUser, input)
  const later = waiting(end, { ...wait, until: Math.max(wait.until, at) })
  const isNews = isSpending(why) && why !== phase.heldBy && at > wait.until
  const notices = isNews ? [notify({ kind: 'held', guard: why, until: at, end })] : []
  return enter(state, { ...later, earlyAt: phase.earlyAt && at, heldBy: why }, ...notices)
}

// Sending.

const startSend = (
  state: ResumeState,
  end: TurnEnd,
  wait: Wait | null,
  manual: boolean,
  startedAt: number,
  failures = 0,
): Transition => {
  const blank = { lookAt: null, repeatable: false, error: null }
  const send: Send = { stage: 'claiming', manual, startedAt, failures, ...blank }
  const next = manual ? attended(state, startedAt) : state
  return enter(next, { kind: 'sending', end, wait, send }, claim(state, end))
}

const advance = (
  { state, phase }: Input<'sending'>,
  change: Partial<Send>,
  ...effects: ResumeEffect[]
): Transition => enter(state, { ...phase, send: { ...phase.send, ...change } }, ...effects)

const lookNow = (input: Input<'sending'>, change?: Partial<Send>): Transition =>
  advance(input, { ...change, lookAt: null }, look(input.state, input.phase.end))

/** What an automatic send uses up, once it may have been made. */
const spent = ({ state, now, phase: { wait, send } }: Input<'sending'>): ResumeState =>
  wait && !send.manual && !hasSent(send)
    ? { ...state, unattended: true, counts: policy.spend(state.counts, wait, now) }
    : state

const onClaimed = (input: Input<'sending', 'claimed'>): Transition =>
  input.event.won
    ? lookNow(input, { stage: 'claimed', repeatable: input.deduplicates })
    : advance(input, { stage: 'rivalled', lookAt: input.now + SETTLE })

/** The agent is busy or, given an error, a port has failed. A wait outlasts either. */
const hindered = (input: Input<'sending'>, error: string | null): Transition => {
  const { state, phase, now, settings } = input
  const { end, wait, send } = phase
  const isUnsent = send.stage === 'claiming' || send.stage === 'claimed'
  if (send.manual && error !== null && !(wait && isUnsent)) return giveUp(state, end, error)
  if (wait && isUnsent && (!send.manual || error !== null)) {
    const released = send.stage === 'claimed' ? nextRound(state) : state
    return putOff(released, { end, wait, failures: send.failures }, error, input)
  }
  if (error === null) return advance(input, { lookAt: now + BUSY_RECHECK })
  const lookAt = now + policy.retryDelay(send.failures, settings)
  return advance(input, { lookAt, failures: send.failures + 1 })
}

/** What follows if a look shows that the conversation has moved. */
const overtaken = (input: Input<'waiting' | 'sending', 'looked'>): Transition | null => {
  const { state, phase } = input
  const { status, since } = input.event.look
  if (status === 'archived') return leave(state, 'archived')
  if (since === 'nothing') return null
  if (since === 'other') return leave(withRivalsResume(state, input), 'went-on')
  const byRival =
    phase.kind === 'sending'
      ? spent({ ...input, phase })
      : { ...state, unattended: true, counts: policy.spend(state.counts, phase.wait, input.now) }
  return markResumed(byRival, phase)
}

const onLooked = (input: Input<'sending', 'looked'>): Transition => {
  const { state, phase, event, now } = input
  const { end, wait, send } = phase
  const moved = overtaken(input)
  if (moved) return moved
  if (event.look.status !== 'idle') return hindered(input, null)

  const workspace = { was: end.workspace, is: event.look.workspace }
  const guard = admit({ ...askFor('send', state, end, wait), workspace }, input)
  if (guard.kind !== 'go' && !send.manual && send.stage !== 'rivalled')
    return refuse(nextRound(state), end, guard.why)

  const hasNewCommits = Boolean(
    workspace.was && workspace.is && workspace.was.commit !== workspace.is.commit,
  )
  const effect: ResumeEffect = { kind: 'send', id: sendId(state, end), end, wait, hasNewCommits }
  if (send.stage === 'claimed')
    return advance({ ...input, state: spent(input) }, { stage: 'sent' }, effect)
  // The user is waiting for the answer to their own Continue, so that is repeated only once.
  if (send.stage === 'doubtful' && send.repeatable && input.deduplicates)
    return advance(input, { stage: 'sent', repeatable: !send.manual }, effect)
  // Whoever holds the claim sent nothing, and the user is asking.
  if (send.stage === 'rivalled' && send.manual)
    return startSend(nextRound(state), end, wait, true, now)
  return giveUp(state, end, send.error)
}

const onSendFailed = (input: Input<'sending', 'send-failed'>): Transition => {
  const { failures, repeatable, error: earlier } = input.phase.send
  const { error } = input.event
  if (earlier === null || !repeatable)
    return advance(input, { stage: 'doubtful', error, lookAt: input.now + SETTLE })
  const until = input.now + policy.retryDelay(failures, input.settings)
  const notice = notify({ kind: 'delayed', end: input.phase.end, error, until })
  return advance(input, { stage: 'doubtful', error, lookAt: until, failures: failures + 1 }, notice)
}

/** Nothing was sent, so the agent's own model is waited for after all. */
const onSwitchFailed = (input: Input<'sending', 'switch-failed'>): Transition => {
  const { state, phase, event, settings, now } = input
  const { end, wait } = phase
  const plan = policy.planFor(end.ending, settings, now, state.counts)
  if (!wait || plan.kind !== 'wait') return giveUp(state, end, event.error)
  const notice = notify({ kind: 'delayed', end, error: event.error, until: plan.terms.until })
  return andThen({ state: nextRound(state), effects: [notice] }, (next) =>
    startWait(next, end, { ...plan.terms, byUser: wait.byUser }, input),
  )
}

/** Limits a transition to the stages of a send in which its event means something. */
const during =
  <E extends EventKind>(
    stages: readonly Send['stage'][],
    transition: (input: Input<'sending', E>) => Transition,
  ) =>
  (input: Input<'sending', E>): Transition =>
    stages.includes(input.phase.send.stage) ? transition(input) : stay(input.state)

// Handing over.

const onSuspend = ({ state, phase }: Input<'offered' | 'waiting'>): Transition => {
  if (phase.kind === 'offered' && phase.reason === 'handed-over') return stay(state)
  const held = phase.kind === 'waiting' ? phase.wait : null
  return enter(state, { kind: 'handing-over', end: phase.end, held }, claim(state, phase.end))
}

const unsuspend = ({ state, phase: { end, held } }: Input<'handing-over'>): Transition =>
  enter(state, held ? waiting(end, held) : { kind: 'offered', end, reason: 'not-armed' })

const handoverInDoubt = ({ state, phase: { end } }: Input<'handing-over'>): Transition =>
  handBack({ ...state, handedOver: true }, 'handover-unconfirmed', {
    kind: 'gave-up',
    why: 'handover',
    end,
  })

const onHandoverEnded = (input: Input<'handing-over', 'handover-ended'>): Transition => {
  const { state, phase, event } = input
  if (event.outcome === 'failed') return unsuspend(input)
  if (event.outcome === 'unknown') return handoverInDoubt(input)
  return andThen(cancel({ ...state, handedOver: true }, 'handed-over'), (next) =>
    enter(next, { kind: 'offered', end: phase.end, reason: 'handed-over' }),
  )
}

/** The agent moved on during the handover, and may have begun another wait. */
const onHandoverOvertaken = ({ state, event }: Input<PhaseKind, 'handover-ended'>): Transition =>
  event.outcome === 'failed' ? stay(state) : cancel({ ...state, handedOver: true }, 'handed-over')

// What a saved state means to a new process.

const restoreWait = (state: ResumeState, end: TurnEnd, wait: Wait, now: number): Transition => {
  const overdue = wait.until <= now
  if (overdue && (wait.quit || now - wait.until > TOO_LATE))
    return handBack(state, 'overdue', { kind: 'expired', why: wait.quit ? 'quit' : 'late', end })
  const until = overdue ? now + COUNTDOWN : wait.until
  return enter(state, waiting(end, { ...wait, until, quit: false }))
}

const restoreSend = (input: Input<'sending'>): Transition => {
  const { state, phase, now } = input
  const { end, wait, send } = phase
  if (send.stage === 'claiming' || send.stage === 'rivalled')
    return wait ? restoreWait(state, end, wait, now) : giveUp(state, end)
  if (wait?.quit === true || now - send.startedAt > TOO_LATE) return giveUp(spent(input), end)
  return advance({ ...input, state: spent(input) }, { stage: 'doubtful', lookAt: now + COUNTDOWN })
}

const restoreCancel = ({ state, phase: { end } }: Input<'cancelling'>): Transition =>
  enter(nextRound(state), { kind: 'offered', end, reason: 'cancelled' }, claim(state, end))

// The table.

type Row<P extends PhaseKind> = { readonly [E in EventKind]?: (input: Input<P, E>) => Transition }

const EVERY_PHASE: Row<PhaseKind> = {
  ended: onEnded,
  found: onFound,
  'between-tools': onBetweenTools,
  progressed: onProgressed,
  spoke: onSpoke,
  archived: onArchived,
  cancel: ({ state }) => cancel(state, 'asked'),
  on: ({ state }) => stay({ ...state, mode: 'on' }),
  off: ({ state }) => cancel({ ...withProgress(state), mode: 'off' }, 'off'),
  damaged: ({ state }) => stay({ ...state, mode: 'unknown' }),
  'handover-ended': onHandoverOvertaken,
}

const LOOKING = ['claimed', 'rivalled', 'doubtful'] as const

const TABLE: { readonly [P in PhaseKind]: Row<P> } = {
  idle: {},
  offered: {
    started: ({ state }) => (isCancelled(state) ? stay(state) : enter(state, IDLE)),
    continue: onContinue,
    'resume-when-renewed': onArm,
    adopt: onAdopt,
    'arm-at': onArmAt,
    suspend: onSuspend,
  },
  waiting: {
    tick: onDue,
    looked: onRechecked,
    'look-failed': onRechecked,
    reachable: onReachable,
    'quota-changed': onQuotaChanged,
    admitted: onAdmitted,
    deferred: onDeferred,
    continue: onContinueNow,
    'resume-when-renewed': onArm,
    'arm-at': onArmAt,
    suspend: onSuspend,
    quit: onQuit,
    restored: ({ state, phase, now }) => restoreWait(state, phase.end, phase.wait, now),
  },
  sending: {
    tick: lookNow,
    claimed: during(['claiming'], onClaimed),
    'claim-failed': during(['claiming'], (input) => hindered(input, input.event.error)),
    looked: during(LOOKING, onLooked),
    'look-failed': during(LOOKING, (input) => hindered(input, input.event.error)),
    sent: during(['sent'], ({ state, phase }) => markResumed(state, phase)),
    'send-failed': during(['sent'], onSendFailed),
    'switch-failed': during(['sent'], onSwitchFailed),
    quit: onQuitSending,
    restored: restoreSend,
  },
  resumed: {},
  cancelling: {
    tick: ({ state, phase }) => enter(state, { ...phase, retryAt: null }, claim(state, phase.end)),
    claimed: onCancelClaimed,
    'claim-failed': onCancelFailed,
    continue: onContinue,
    restored: restoreCancel,
  },
  'handing-over': {
    claimed: ({ state, phase, event }) =>
      event.won ? stay(nextRound(state)) : giveUp(state, phase.end),
    'claim-failed': unsuspend,
    'handover-ended': onHandoverEnded,
    restored: handoverInDoubt,
  },
}

const lookUp = <P extends PhaseKind, E extends EventKind>(
  phase: P,
  event: E,
  input: Input<P, E>,
): Transition => {
  const row: Row<P> = TABLE[phase]
  return row[event]?.(input) ?? EVERY_PHASE[event]?.(input) ?? stay(input.state)
}

// Rules that hold around every transition.

/** When the state next needs a `tick`. */
export const dueAt = ({ phase }: ResumeState): number | null => {
  if (phase.kind === 'sending') return phase.send.lookAt
  if (phase.kind === 'cancelling') return phase.retryAt
  if (phase.kind !== 'waiting' || phase.queued) return null
  return phase.recheck ? phase.recheck.at : Math.min(phase.wait.until, phase.earlyAt ?? Infinity)
}

/** The request that an agent will make when its wait ends. Null if it is not waiting. */
export const askOf = (state: ResumeState): (Ask & { readonly isDue: boolean }) | null => {
  const { phase } = state
  return phase.kind === 'waiting'
    ? { ...askFor('resume', state, phase.end, phase.wait), isDue: phase.queued }
    : null
}

const isAnswer = (event: ResumeEvent): event is Answer =>
  ['claimed', 'looked', 'sent'].includes(event.kind) || event.kind.endsWith('-failed')

/** Whether an event is a repeat, is about the past, or comes before its time. */
const isStale = (state: ResumeState, event: ResumeEvent, now: number): boolean => {
  const { phase, seen } = state
  if (event.kind === 'tick') return now < (dueAt(state) ?? Infinity)
  if (isAnswer(event)) return phase.kind === 'idle' || event.id !== sendId(state, phase.end)
  if (event.kind === 'ended' && event.end.id === seen.id) return true
  // A clock that was set back must not hide new reports.
  if (Math.max(seen.at, seen.heardAt) > now + SKEW) return false
  if (event.kind === 'ended') return event.end.at < Math.max(seen.at, seen.heardAt - SKEW)
  if (event.kind !== 'spoke' && event.kind !== 'progressed') return false
  const isRepeat = event.at === seen.heardAt && event.at > seen.at && phase.kind !== 'idle'
  return isRepeat || event.at < Math.max(seen.at, seen.heardAt)
}

/** Ends a wait that is no longer wanted: automatic mode has gone off, or the moment is long past. */
const lapse = (state: ResumeState, { settings, now }: Situation): Transition => {
  const { phase } = state
  if (phase.kind !== 'waiting' && phase.kind !== 'sending') return stay(state)
  const { end } = phase
  const isOff = pendingWait(state)?.byUser === false && !policy.isAutomatic(state, settings)

  if (phase.kind === 'sending') {
    if (isOff && !phase.send.manual) return cancel(state, 'off')
    return now - phase.send.startedAt > TOO_LATE && phase.send.stage !== 'sent'
      ? handBack(nextRound(state), 'overdue', { kind: 'expired', why: 'busy', end })
      : stay(state)
  }
  // No claim is taken, so a process whose settings differ keeps the wait.
  if (isOff) return handBack(state, 'cancelled', { kind: 'cancelled', why: 'off', end })
  return now - phase.wait.until > TOO_LATE
    ? handBack(state, 'overdue', { kind: 'expired', why: phase.recheck ? 'busy' : 'late', end })
    : stay(state)
}

const apply = (state: ResumeState, event: ResumeEvent, situation: Situation): Transition =>
  isStale(state, event, situation.now)
    ? stay(state)
    : lookUp(state.phase.kind, event.kind, { ...situation, state, phase: state.phase, event })

const restore = (saved: ResumeState, agent: string, situation: Situation): Transition => {
  const state = {
    ...saved,
    agent,
    restoredAt: situation.now,
    counts: { ...saved.counts, waited: 0 },
  }
  const { phase } = state
  // A fork inherits its parent's saved state, but not the right to keep its wait.
  if (saved.agent === agent || !('wait' in phase))
    return apply(state, { kind: 'restored', agent }, situation)
  return pendingWait(state)
    ? handBack(state, 'copy', { kind: 'expired', why: 'copy', end: phase.end })
    : enter(state, IDLE)
}

/** Tells the ledger of a limit that was met before this process knew the agent. */
const recall = (state: ResumeState, situation: Situation): Transition => {
  const { agent, phase, counts } = state
  const isStopped = (phase.kind === 'offered' || phase.kind === 'waiting') && phase.end.account
  const fact = isStopped && factOf(agent, phase.end, counts, situation)
  const holds =
    fact &&
    (fact.kind === 'limited'
      ? fact.reset.at > situation.now
      : fact.kind === 'failed' && fact.cause === 'billing')
  return { state, effects: learn(holds ? [fact] : []) }
}

/** The part of a state that a restart must not lose, so that ordinary turns write nothing. */
const durablePart = ({ phase, mode, handedOver, counts, round }: ResumeState): string =>
  JSON.stringify([
    mode,
    handedOver,
    // No save may come between the look and the send. Restoring a claimed send counts it instead.
    phase.kind !== 'sending' && [counts.attempts, counts.fruitless, counts.resumes],
    phase.kind,
    'end' in phase && [phase.end.id, round],
    'reason' in phase && phase.reason,
    'wait' in phase && phase.wait,
    'send' in phase && phase.send.stage === 'claiming',
  ])

const NOTHING_TO_KEEP = durablePart(initialState(''))

const storage = (before: ResumeState, after: ResumeState): readonly ResumeEffect[] => {
  const kept = durablePart(after)
  if (kept === durablePart(before)) return []
  return [{ kind: kept === NOTHING_TO_KEEP ? 'forget' : 'save' }]
}

const tryOf = ({ phase }: ResumeState): Route | null =>
  phase.kind === 'sending' || phase.kind === 'resumed' ? routeOf(phase.end, phase.wait) : null

/** Lets the next agent go as soon as this one's turn in the queue is over. */
const leavingQueue = (
  before: ResumeState,
  after: ResumeState,
  event: ResumeEvent,
  { ledger }: Situation,
): readonly ResumeEffect[] => {
  const route = event.kind === 'admitted' ? event.route : tryOf(before)
  const sent = route && !tryOf(after) && latest(ledger, route, 'sent')
  if (!sent) return []
  // It was overtaken while a port hung, and the agent after it must not take that for success.
  if (sent.agent !== after.agent)
    return before.phase.kind === 'sending' &&
      after.phase.kind === 'waiting' &&
      !hasSent(before.phase.send)
      ? learn([{ kind: 'left', route, at: Math.min(before.phase.send.startedAt, sent.at - 1) }])
      : []
  const isServed =
    event.kind === 'progressed' || (event.kind === 'ended' && event.end.ending.kind === 'finished')
  return learn([{ kind: isServed ? 'served' : 'left', route, at: sent.at }])
}

/** The resume state machine for one agent. Any event is allowed in any state. */
export const step = (state: ResumeState, event: ResumeEvent, situation: Situation): Transition => {
  const moved =
    event.kind === 'restored'
      ? andThen(restore(state, event.agent, situation), (restored) => recall(restored, situation))
      : andThen(lapse(state, situation), (wanted) => apply(wanted, event, situation))
  const next = andThen(moved, (after) => lapse(after, situation))
  if (next.state === state && event.kind !== 'admitted') return next
  return {
    state: next.state,
    effects: [
      ...storage(state, next.state),
      ...next.effects,
      ...leavingQueue(state, next.state, event, situation),
    ],
  }
}
