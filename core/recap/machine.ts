// Every transition of one agent's recaps. `TABLE`, at the end, says what each event does.
//
//   a turn ends ──> waiting for quiet ──> queued ──> read ──> models listed ──> writing ──> a recap
//   the user asks ─────────────────────────┘           └─ not eligible: skipped    └─ the next model
//
// An automatic run is counted against the day's limit before it asks its first model.
// One run is under way at most. A newer turn discards an automatic one, but not one that was asked for.
import type { Ledger, QuotaFact } from '../quota/ledger.ts'
import { formatTime } from '../text/time.ts'
import { HOUR } from '../time/units.ts'
import type { Ending } from '../turn/ending.ts'
import { awayNote, withReturn, type Absence } from './away.ts'
import type { Conversation } from './conversation.ts'
import { recapEligibility, type Eligibility } from './eligibility.ts'
import { localRecap } from './local.ts'
import { recapModels, recapRoute } from './models.ts'
import type { ModelHint, ModelOffer, RecapModel } from './models.ts'
import { recapPrompt, type RecapPrompt } from './prompt.ts'
import { keptRecaps, type Gist, type Recap, type SavedRecaps } from './recap.ts'
import { readRecapReply } from './reply.ts'
import { nextAttempt, setbackOf, type CompletionFailure, type Setback } from './setback.ts'
import type { RecapSettings } from './settings.ts'
import { workStateOf, type WorkState } from './state.ts'
import type { RecapStatus } from './view.ts'

const TURNS_REMEMBERED = 50
const ABSENCES_KEPT = 50
const IDLE: RecapStatus = { kind: 'idle' }

interface EndOfTurn {
  readonly ending: Ending['kind']
  readonly endedAt: number
}

/** What was read of the conversation, and the models that have been tried on it. */
interface Draft {
  readonly prompt: RecapPrompt
  readonly local: Gist
  readonly unwatched: boolean
  readonly agent: ModelHint & { readonly cwd: string | undefined }
  readonly offer: ModelOffer
  readonly setbacks: readonly Setback[]
}

/** One recap on its way. */
interface Run {
  readonly id: number
  /** The turn that it is due to. Null if the user asked for it. */
  readonly after: EndOfTurn | null
  /** The user asked for it to be written with no model. */
  readonly isLocal: boolean
  /** It has been counted as an automatic model recap. */
  readonly isCounted: boolean
  /** The latest turn, the finished turns, the absences and the state that it covers. */
  readonly covers: {
    turn: string | null
    count: number
    away: readonly Absence[]
    state?: WorkState
  }
  readonly draft: Draft | null
}

/** All that is known about one agent's recaps. */
export interface RecapState extends SavedRecaps {
  /** The ids of ended turns, newest first. */
  readonly turns: readonly string[]
  /** What the host has told of the latest turn, for a conversation that does not say. */
  readonly told: Pick<Conversation, 'running' | 'ending'>
  readonly status: RecapStatus
  readonly run: Run | null
  readonly runs: number
  /** When an automatic run that has to wait is next looked at. */
  readonly dueAt: number | null
  /** A turn that ended while a request was being written. */
  readonly next: EndOfTurn | null
}

export type RecapEvent =
  | { readonly kind: 'turn-started'; readonly byUser: boolean }
  | { readonly kind: 'turn-ended'; readonly id: string; readonly ending: Ending | Ending['kind'] }
  | { readonly kind: 'absent'; readonly absence: Absence }
  | { readonly kind: 'returned'; readonly to: string }
  | { readonly kind: 'asked'; readonly local?: boolean }
  | { readonly kind: 'archived' | 'stopped' | 'tick' | 'restored' | 'damaged' }
  | ({ readonly run: number } & (
      | { readonly kind: 'read'; readonly conversation: Conversation }
      | { readonly kind: 'read-failed'; readonly problem: string }
      | { readonly kind: 'listed'; readonly offer: ModelOffer }
      | { readonly kind: 'counted'; readonly isAllowed: boolean }
      | { readonly kind: 'replied'; readonly model: RecapModel; readonly text: string }
      | {
          readonly kind: 'ask-failed'
          readonly model: RecapModel
          readonly failure: CompletionFailure
        }
    ))

export type RecapEffect =
  | { readonly kind: 'save' | 'forget' }
  | { readonly kind: 'show'; readonly recap: Recap }
  | { readonly kind: 'learn'; readonly facts: readonly QuotaFact[] }
  | ({ readonly run: number } & (
      | { readonly kind: 'read'; readonly urgent: boolean }
      | { readonly kind: 'list' | 'count' | 'abort' }
      | {
          readonly kind: 'ask'
          readonly model: RecapModel
          readonly prompt: RecapPrompt
          readonly cwd: string | undefined
        }
    ))

export interface RecapSituation {
  readonly now: number
  readonly zone: string
  readonly settings: RecapSettings
  readonly ledger: Ledger
}

interface Transition {
  readonly state: RecapState
  readonly effects: readonly RecapEffect[]
}

const to = (state: RecapState, ...effects: RecapEffect[]): Transition => ({ state, effects })

export const initialRecapState = (saved: SavedRecaps | null): RecapState => ({
  ...(saved ?? { recaps: [], sinceRecap: 0, away: [] }),
  turns: [],
  told: {},
  status: IDLE,
  run: null,
  runs: 0,
  dueAt: null,
  next: null,
})

const eligibility = (
  { recaps, sinceRecap, turns }: RecapState,
  { after }: Run,
  seen: Conversation | null,
  { settings, now }: RecapSituation,
): Eligibility => {
  if (!after) return { kind: 'due' }
  const recapped = recaps.some(({ turn }) => turn === turns[0])
  const turn = { ...after, sinceRecap: recaps.length > 0 ? sinceRecap : null, recapped }
  return recapEligibility(settings, turn, seen, now)
}

const putOff = (state: RecapState, status: Exclude<Eligibility, { kind: 'due' }>): Transition =>
  status.kind === 'waiting'
    ? to({ ...state, status, dueAt: status.until })
    : to({ ...state, status, run: null, dueAt: null })

/** Reading a conversation is costly, so the rules that need none are applied first. */
const pursue = (state: RecapState, run: Run, situation: RecapSituation): Transition => {
  const verdict = eligibility(state, run, null, situation)
  if (verdict.kind !== 'due') return putOff({ ...state, run }, verdict)
  // Each look at a parent's subagents comes this way, and must not make its status flicker.
  const isHeld = state.status.kind === 'waiting' && state.status.reason === 'subagents'
  const status: RecapStatus = isHeld && run === state.run ? state.status : { kind: 'queued' }
  return to(
    { ...state, run, status, dueAt: null },
    { kind: 'read', run: run.id, urgent: !run.after },
  )
}

const begin = (
  state: RecapState,
  after: EndOfTurn | null,
  situation: RecapSituation,
  isLocal = false,
): Transition => {
  const covers = { turn: null, count: 0, away: [] }
  const run = { id: state.runs + 1, after, isLocal, isCounted: false, covers, draft: null }
  return pursue({ ...state, runs: run.id, next: null }, run, situation)
}

const end = (state: RecapState, status: RecapStatus, situation: RecapSituation): Transition =>
  state.next ? begin(state, state.next, situation) : to({ ...state, status, run: null })

const finish = (
  state: RecapState,
  { covers, draft }: Run,
  written: Gist & Partial<Pick<Recap, 'writer' | 'heldBack' | 'unasked'>>,
  situation: RecapSituation,
): Transition => {
  const { now, zone } = situation
  const away = awayNote(covers.away, covers.state, (at) => formatTime(at, now, zone))
  const recap: Recap = {
    writer: null,
    heldBack: null,
    ...written,
    at: now,
    turn: covers.turn,
    away,
    ...(away && covers.state && { absences: covers.away, state: covers.state }),
    setbacks: draft?.setbacks ?? [],
  }
  const recaps = keptRecaps([recap, ...state.recaps], now)
  const sinceRecap = state.sinceRecap - covers.count
  const next = end({ ...state, recaps, sinceRecap }, IDLE, situation)
  return to(next.state, { kind: 'show', recap }, ...next.effects)
}

const having = (setback: Setback, draft: Draft): Draft => ({
  ...draft,
  setbacks: [...draft.setbacks, setback],
})

/** The plan is made afresh for each model, so that a permission withdrawn meanwhile is respected. */
const write = (
  state: RecapState,
  was: Run,
  draft: Draft,
  situation: RecapSituation,
): Transition => {
  const run = { ...was, draft }
  const plan = recapModels(situation.settings, draft.offer, draft.agent)
  const attempt = nextAttempt(plan, { ...draft, ...situation, automatic: run.after !== null })
  if (attempt.kind === 'local')
    return finish(state, run, { ...draft.local, heldBack: attempt.heldBack }, situation)
  if (attempt.kind === 'pass') return write(state, run, having(attempt.setback, draft), situation)

  if (run.after && !run.isCounted)
    return draft.unwatched && situation.now - (state.countedAt ?? -HOUR) < HOUR
      ? finish(state, run, { ...draft.local, unasked: 'unwatched' }, situation)
      : to({ ...state, run }, { kind: 'count', run: run.id })

  const { model } = attempt
  const cwd = model === plan.own ? draft.agent.cwd : undefined
  const ask: RecapEffect = { kind: 'ask', run: run.id, model, prompt: draft.prompt, cwd }
  return to({ ...state, run, status: { kind: 'writing', model } }, ask)
}

type Handler<Kind extends RecapEvent['kind']> = (
  state: RecapState,
  event: RecapEvent & { readonly kind: Kind },
  situation: RecapSituation,
) => Transition

const onTurnStarted: Handler<'turn-started'> = (before, { byUser }) => {
  const away = byUser && before.away.length > 0 ? [] : before.away
  const state = { ...before, next: null, away, told: { running: true } }
  return state.run?.after ? putOff(state, { kind: 'skipped', reason: 'superseded' }) : to(state)
}

const onTurnEnded: Handler<'turn-ended'> = (before, { id, ending }, situation) => {
  if (before.turns.includes(id)) return to(before)
  const turns = [id, ...before.turns].slice(0, TURNS_REMEMBERED)
  const kind = typeof ending === 'string' ? ending : ending.kind
  // A kind alone does not say what a turn stopped on, which is then read from its items.
  const whole = typeof ending !== 'string' ? ending : ending !== 'stopped' && { kind: ending }
  const told = whole ? { ending: { ...whole, at: situation.now } } : {}
  const sinceRecap = before.sinceRecap + Number(kind === 'finished')
  const state = { ...before, turns, told, sinceRecap }
  const next = { ending: kind, endedAt: situation.now }
  return state.run?.after === null ? to({ ...state, next }) : begin(state, next, situation)
}

const onRead: Handler<'read'> = (state, { conversation: read }, situation) => {
  if (!state.run) return to(state)
  const { now, zone, settings } = situation
  const away = read.away ?? state.away
  const running = read.running ?? (!read.ending && state.told.running)
  const conversation = { ...read, away, running, ending: read.ending ?? state.told.ending }
  const verdict = eligibility(state, state.run, conversation, situation)
  if (verdict.kind !== 'due') return putOff(state, verdict)

  const run = {
    ...state.run,
    covers: {
      turn: state.turns[0] ?? null,
      count: state.sinceRecap,
      away,
      state: workStateOf(conversation, now),
    },
  }
  const local = localRecap(conversation, now, zone)
  if (run.isLocal) return finish(state, run, { ...local, unasked: 'by-request' }, situation)
  const prompt = recapPrompt(conversation, state.recaps, settings.exchanges)
  if (!prompt) return finish(state, run, local, situation)
  const { provider, model, cwd } = conversation
  const draft = {
    prompt,
    local,
    unwatched: conversation.unwatched === true,
    agent: { provider, model, cwd },
    offer: { models: [] },
    setbacks: [],
  }
  return to({ ...state, run: { ...run, draft } }, { kind: 'list', run: run.id })
}

const onCounted: Handler<'counted'> = (state, { isAllowed }, situation) => {
  const { run } = state
  if (!run?.draft) return to(state)
  if (!isAllowed)
    return finish(state, run, { ...run.draft.local, unasked: 'daily-limit' }, situation)
  const counted = { ...state, countedAt: situation.now }
  return write(counted, { ...run, isCounted: true }, run.draft, situation)
}

const onAnswer: Handler<'replied' | 'ask-failed'> = (state, event, situation) => {
  const { run } = state
  if (!run?.draft) return to(state)
  const { draft } = run
  const { model } = event
  const known = { route: recapRoute(model, draft.offer), at: situation.now }
  const learning = (fact: QuotaFact, next: Transition): Transition =>
    to(next.state, { kind: 'learn', facts: [fact] }, ...next.effects)

  const gist = event.kind === 'replied' && readRecapReply(event.text)
  if (gist) {
    const written = { ...gist, writer: model }
    return learning({ ...known, kind: 'served' }, finish(state, run, written, situation))
  }
  const failure = event.kind === 'replied' ? { kind: 'unreadable' as const } : event.failure
  const setback = setbackOf(model, failure, situation.now)
  return learning(
    { ...known, kind: 'failed', cause: setback.kind, detail: setback.detail, retryAt: known.at },
    write(state, run, having(setback, draft), situation),
  )
}

const TABLE: { readonly [Kind in RecapEvent['kind']]?: Handler<Kind> } = {
  'turn-started': onTurnStarted,
  'turn-ended': onTurnEnded,
  absent: (state, { absence }) =>
    to({ ...state, away: [...state.away, absence].slice(-ABSENCES_KEPT) }),
  returned: (state, { to: home }, { now }) =>
    to({ ...state, away: withReturn(state.away, { to: home, at: now }) }),
  // A second request joins the first, unless it forbids the model that the first may use.
  asked: (state, { local = false }, situation) =>
    state.run?.after === null && (state.run.isLocal || !local)
      ? to(state)
      : begin(state, null, situation, local),
  tick: (state, _, situation) =>
    state.run && situation.now >= (state.dueAt ?? Infinity)
      ? pursue(state, state.run, situation)
      : to(state),
  read: onRead,
  'read-failed': (state, { problem }, situation) =>
    end(state, { kind: 'failed', problem }, situation),
  listed: (state, { offer }, situation) =>
    state.run?.draft
      ? write(state, state.run, { ...state.run.draft, offer }, situation)
      : to(state),
  counted: onCounted,
  replied: onAnswer,
  'ask-failed': onAnswer,
  stopped: (state) => to({ ...initialRecapState(state), runs: state.runs }),
  archived: ({ runs }) => to({ ...initialRecapState(null), runs }),
}

const lookUp = <Kind extends RecapEvent['kind']>(kind: Kind): Handler<Kind> | undefined =>
  TABLE[kind]

/** The count of turns is worth a write only while it decides when the next recap is due. */
const storage = (before: RecapState, after: RecapState, settings: RecapSettings): RecapEffect[] => {
  const counts = settings.automatic && settings.everyTurns > 1 && after.recaps.length > 0
  const isSame =
    after.recaps === before.recaps &&
    after.away === before.away &&
    (after.sinceRecap === before.sinceRecap || !counts)
  return isSame ? [] : [{ kind: after.recaps.length + after.away.length > 0 ? 'save' : 'forget' }]
}

/** The recap state machine for one agent. An answer to a run that is over is ignored. */
export const recapStep = (
  before: RecapState,
  event: RecapEvent,
  situation: RecapSituation,
): Transition => {
  if ('run' in event && event.run !== before.run?.id) return to(before)
  const recaps = keptRecaps(before.recaps, situation.now)
  const kept = recaps.length < before.recaps.length ? { ...before, recaps } : before
  const { state, effects } = lookUp(event.kind)?.(kept, event, situation) ?? to(kept)
  const isOver = before.run && before.run.id !== state.run?.id
  return to(
    state,
    ...(isOver ? [{ kind: 'abort', run: before.run.id } as const] : []),
    ...storage(before, state, situation.settings),
    ...effects,
  )
}
