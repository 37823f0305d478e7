import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as TE from 'fp-ts/lib/TaskEither.js'
import { lookRefusal, MINUTE, suspendedTurn } from '../../core/index.ts'
import type { Creation, HandoverResult, ResumeEvent, ResumeState } from '../../core/index.ts'
import type { AgentHost } from '../driven/agent-host.ts'
import type { Call } from './calls.ts'
import type { Runner } from './runner.ts'

/** A request to give a stopped turn's work to a new agent. */
export interface Handover {
  readonly source: string
  /** The id of the turn that the user was looking at. */
  readonly turn: string
  /** Their waits end with the source's. */
  readonly subagents: readonly string[]
  /** Starts the new agent. `key` names this attempt. A rejection leaves the outcome unknown. */
  readonly create: (key: string) => Promise<Creation>
}

const CREATE_MS = 10 * MINUTE

/** A host written in plain JavaScript can resolve to anything. */
const checked = (creation: Creation | undefined): Creation =>
  creation && ['created', 'failed', 'unknown'].includes(creation.kind)
    ? creation
    : { kind: 'unknown', error: '`create` did not resolve to a Creation' }

/** Runs handovers: suspend every wait, see that saved, look at the source, and only then create. */
export const createHandovers = (
  runner: Runner<ResumeState, ResumeEvent>,
  host: AgentHost,
  call: Call,
): ((handover: Handover) => Promise<HandoverResult>) => {
  const involved = new Set<string>()

  const suspend = async (agent: string) => ({
    state: await runner.tell(agent, { kind: 'suspend' }),
    isSaved: (await runner.flush(agent)) === null,
  })

  const failing = (kind: 'failed' | 'unknown') =>
    TE.mapLeft((error: string): HandoverResult => ({ kind, error }))

  const run = ({ source, turn, subagents, create }: Handover): Promise<HandoverResult> =>
    pipe(
      async () =>
        suspendedTurn(turn, await suspend(source), await Promise.all(subagents.map(suspend))),
      TE.tap(({ end }) =>
        pipe(
          failing('failed')(call(() => host.look(source, end))),
          TE.flatMapEither((look) => E.swap(E.fromNullable(look)(lookRefusal(look)))),
        ),
      ),
      TE.flatMap(({ round }) =>
        failing('unknown')(call(() => create(`turnkeeper:${source}:${turn}:${round}`), CREATE_MS)),
      ),
      TE.map(checked),
      TE.toUnion,
    )()

  return async (handover) => {
    const agents = [handover.source, ...handover.subagents]
    if (agents.some((agent) => involved.has(agent))) return { kind: 'refused', why: 'under-way' }
    for (const agent of agents) involved.add(agent)

    const result = await run(handover)
    const outcome = result.kind === 'refused' ? 'failed' : result.kind
    await Promise.all(
      agents.map((agent) => runner.tell(agent, { kind: 'handover-ended', outcome })),
    )
    for (const agent of agents) involved.delete(agent)
    return result
  }
}
