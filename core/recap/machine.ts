// Every transition of one agent's recaps. `TABLE`, at the end, says what each event does.
//
//   a turn ends ──> waiting for quiet ──> queued ──> read ──> models listed ──> writing ──> a recap
//   the user asks ─────────────────────────┘           └─ not eligible: skipped    └─ the next model
//
// One run is under way at most. A newer turn discards an automatic one, but not one that was asked for.
import type { Ledger, QuotaFact } from '../quota/ledger.ts'
import type { Ending } from '../turn/ending.ts'
import { awayNote, type Absence } from './away.ts'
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
  readonly agent: ModelHint & { readonly cwd: string | undefined }
  readonly offer: ModelOffer
  readonly setbacks: readonly Setback[]
}

/** One recap on its way. */
interface Run {
  readonly id: number
  /** The turn that it is due to. Null if the user asked for it. */
  readonly after: EndOfTurn | null
  /** The latest turn, the finished turns and the absences that it covers. */
  readonly covers: { turn: string | null; count: number; away: readonly Absence[] }
  readonly draft: Draft | null
}

/** All that is known about one agent's recaps. */
export interface RecapState extends SavedRecaps {
  /** The ids of ended turns, newest first. */
  readonly turns: readonly string[]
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
  | { readonly kind: 'turn-ended'; readonly id: string; readonly ending: Ending['kind'] }
  | { readonly kind: 'absent'; readonly absence: Absence }
  | { readonly kind: 'asked' | 'archived' | 'stopped' | 'tick' | 'restored' | 'damaged' }
  | ({ readonly run: number } & (
      | { readonly kind: 'read'; readonly conversation: Conversation }
      | { readonly kind: 'read-failed'; readonly problem: string }
      | { readonly kind: 'listed'; readonly offer: ModelOffer }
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
      | { readonly kind: 'list' | 'abort' }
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
): Transition => {
  const covers = { turn: null, count: 0, away: [] }
  const run = { id: state.runs + 1, after, covers, draft: null }
  return pursue({ ...state, runs: run.id, next: null }, run, situation)
}

const end = (state: RecapState, status: RecapStatus, situation: RecapSituation): Transition =>
  state.next ? begin(state, state.next, situation) : to({ ...state, status, run: null })

const finish = (
  state: RecapState,
  { covers, draft }: Run,
  written: Gist & Pick<Recap, 'writer' | 'heldBack'>,
  situation: RecapSituation,
): Transition => {
  const { now, zone } = situation
  const away = awayNote(covers.away, now, zone)
  const recap = { ...written, at: now, turn: covers.turn, away, setbacks: draft?.setbacks ?? [] }
  const recaps = keptRecaps([recap, ...state.recaps], now)
  const sinceRecap = state.sinceRecap - covers.count
  const next = end({ ...state, recaps, sinceRecap }, IDLE, situation)
  return to(next.state, { kind: 'show', recap }, ...next.effects)
}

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
    return finish(
      state,
      run,
      { ...draft.local, writer: null, heldBack: attempt.heldBack },
      situation,
    )
  if (attempt.kind === 'pass')
    return write(
      state,
      run,
      { ...draft, setbacks: [...draft.setbacks, attempt.setback] },
      situation,
    )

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
  const state = { ...before, next: null, away: byUser && before.away.length > 0 ? [] : before.away }
  return state.run?.after ? putOff(state, { kind: 'skipped', reason: 'superseded' }) : to(state)
}

const onTurnEnded: Handler<'turn-ended'> = (before, { id, ending }, situation) => {
  if (before.turns.includes(id)) return to(before)
  const turns = [id, ...before.turns].slice(0, TURNS_REMEMBERED)
  const state = { ...before, turns, sinceRecap: before.sinceRecap + Number(ending === 'finished') }
  const next = { ending, endedAt: situation.now }
  return state.run?.after === null ? to({ ...state, next }) : begin(state, next, situation)
}

const onRead: Handler<'read'> = (state, { conversation }, situation) => {
  if (!state.run) return to(state)
  const verdict = eligibility(state, state.run, conversation, situation)
  if (verdict.kind !== 'due') return putOff(state, verdict)

  const away = conversation.away ?? state.away
  const run = {
    ...state.run,
    covers: { turn: state.turns[0] ?? null, count: state.sinceRecap, away },
  }
  const local = localRecap(conversation)
  const prompt = recapPrompt(conversation, state.recaps, situation.settings.exchanges)
  if (!prompt) return finish(state, run, { ...local, writer: null, heldBack: null }, situation)
  const { provider, model, cwd } = conversation
  const draft = {
    prompt,
    local,
    agent: { provider, model, cwd },
    offer: { models: [] },
    setbacks: [],
  }
  return to({ ...state, run: { ...run, draft } }, { kind: 'list', run: run.id })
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
    const written = { ...gist, writer: model, heldBack: null }
    return learning({ ...known, kind: 'served' }, finish(state, run, written, situation))
  }
  const failure = event.kind === 'replied' ? { kind: 'unreadable' as const } : event.failure
  const setback = setbackOf(model, failure, situation.now)
  return learning(
    { ...known, kind: 'failed', cause: setback.kind, detail: setback.detail, retryAt: known.at },
    write(state, run, { ...draft, setbacks: [...draft.setbacks, setback] }, situation),
  )
}

const TABLE: { readonly [Kind in RecapEvent['kind']]?: Handler<Kind> } = {
  'turn-started': onTurnStarted,
  'turn-ended': onTurnEnded,
  absent: (state, { absence }) =>
    to({ ...state, away: [...state.away, absence].slice(-ABSENCES_KEPT) }),
  // A second request joins the first.
  asked: (state, _, situation) =>
    state.run?.after === null ? to(state) : begin(state, null, situation),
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
