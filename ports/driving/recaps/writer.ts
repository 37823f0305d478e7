import * as E from 'fp-ts/lib/Either.js'
import {
  awayNote,
  localRecap,
  nextAttempt,
  readRecapReply,
  recapModels,
  recapPrompt,
  setbackOf,
  type CompletionFailure,
  type Conversation,
  type Gist,
  type ModelOffer,
  type Recap,
  type RecapModel,
  type Setback,
} from '../../../core/index.ts'
import type { CompletionRequest } from '../../driven/completion.ts'
import type { RecapperPorts } from './contract.ts'
import { withinDeadline } from './deadline.ts'

export interface Commission {
  readonly conversation: Conversation
  readonly history: readonly Recap[]
  readonly turn: string | null
  readonly automatic: boolean
  readonly signal: AbortSignal
  readonly onAsk: (model: RecapModel) => void
}

/** Asks the allowed models, one at a time, and ends in the local recap. Null once aborted. */
export type Writer = (commission: Commission) => Promise<Recap | null>

export const writerOf = ({ host, complete, clock }: RecapperPorts): Writer => {
  let failures: readonly Setback[] = []

  /** Only a model's latest answer counts, so one reply ends its rest. */
  const remember = ({ provider, model }: RecapModel, failure: readonly Setback[]): void => {
    const others = failures.filter(
      (old) => old.model.provider !== provider || old.model.model !== model,
    )
    failures = [...failure, ...others]
  }

  const ask = async (request: CompletionRequest): Promise<E.Either<CompletionFailure, Gist>> => {
    const result = await withinDeadline(clock, request.signal, (signal) =>
      complete({ ...request, signal }),
    )
    if (E.isLeft(result)) return result
    if (result.right.kind !== 'reply') return E.left(result.right)
    const gist = readRecapReply(result.right.text)
    return gist ? E.right(gist) : E.left({ kind: 'unreadable' })
  }

  return async ({ conversation, history, turn, automatic, signal, onAsk }) => {
    const offered = await withinDeadline(clock, signal, () => host.models())
    const offer: ModelOffer = E.isRight(offered) ? offered.right : { models: [] }
    const prompt = recapPrompt(conversation, history, host.settings().exchanges)
    const setbacks: Setback[] = []

    const finish = (gist: Gist, writer: RecapModel | null, heldBack: RecapModel | null): Recap => {
      const at = clock.now()
      const away = awayNote(conversation.away ?? [], at, clock.zone())
      return { ...gist, at, turn, away, writer, setbacks, heldBack }
    }

    const proceed = async (): Promise<Recap | null> => {
      if (signal.aborted) return null
      if (!prompt) return finish(localRecap(conversation), null, null)

      // The plan is made afresh, so that a permission withdrawn meanwhile is respected.
      const plan = recapModels(host.settings(), offer, conversation)
      const known = { automatic, usage: offer.usage, setbacks, failures, now: clock.now() }
      const next = nextAttempt(plan, known)
      if (next.kind === 'local') return finish(localRecap(conversation), null, next.heldBack)
      if (next.kind === 'pass') {
        setbacks.push(next.setback)
        return proceed()
      }

      const { model } = next
      onAsk(model)
      const cwd = model === plan.own ? conversation.cwd : undefined
      const answer = await ask({ ...model, ...prompt, cwd, signal })
      if (E.isRight(answer)) {
        remember(model, [])
        return finish(answer.right, model, null)
      }
      const setback = setbackOf(model, answer.left, clock.now())
      setbacks.push(setback)
      if (setback.kind !== 'cancelled') remember(model, [setback])
      return proceed()
    }

    return proceed()
  }
}
