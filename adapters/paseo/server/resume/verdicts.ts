// Keeps how each agent's last turn ended. A restart erases Paseo's own errors, outcomes and
// pending permissions, so a failed, stopped or unanswered turn would look like any other.
import { z } from 'zod'
import type { TurnEnd } from '../../../../core/public.ts'
import { createTypedStore, turnEndFormat } from '../../../../ports/host.ts'
import { fileStore } from '../../../node/index.ts'
import type { Agent } from '../daemon/agent.ts'

/** How long a turn's hook may trail its snapshot before it is taken to be lost. */
export const HOOK_MS = 5000

/** Stands for the verdict while a turn runs, so that after a restart we know that one had begun. */
const UNDER_WAY = { id: 'under-way', ending: { kind: 'cut-off' }, provider: '', model: '' } as const

/** What the list shows besides the ending. It is stored in the verdict, which may lack it. */
const Details = z.object({
  /** The question that the turn closed on. */
  question: z.string().nullable().catch(null),
  /** The first line of its error. */
  error: z.string().nullable().catch(null),
  /** A resume began it. */
  wasUnattended: z.boolean().catch(false),
  /** It asked for a permission, and has had no answer. */
  isAsking: z.boolean().catch(false),
})

/** An agent's last turn. */
export interface LastTurn extends Readonly<z.infer<typeof Details>> {
  readonly end: TurnEnd
}

/** A turn that has not been seen to end. */
export interface Begun {
  readonly at: number
  readonly isAsking: boolean
}

export interface Verdicts {
  /** An agent's last turn, or else how it began. A later message outdates both. */
  readonly of: (agent: Agent) => Promise<{ last?: LastTurn; begun?: Begun }>
  readonly begin: (id: string, begun: Begun) => Promise<unknown>
  readonly save: (id: string, last: LastTurn) => Promise<unknown>
  readonly forget: (id: string) => Promise<unknown>
  readonly agents: () => Promise<readonly string[]>
}

export const createVerdicts = (
  folder: string,
  warn: (agent: string, problem: string) => void,
): Verdicts => {
  const store = fileStore(folder)
  const verdicts = createTypedStore<TurnEnd & Partial<LastTurn>>(store, turnEndFormat, warn)
  return {
    of: async ({ id, spokenAt }) => {
      const saved = await verdicts.load(id)
      if (typeof saved !== 'object' || !saved) return {}
      // The engine stores the end that it is given, and must not get conversation text with it.
      const { question, error, wasUnattended, isAsking, ...end } = saved
      const details = Details.parse({ question, error, wasUnattended, isAsking })
      if (end.id !== UNDER_WAY.id) return end.at >= spokenAt ? { last: { ...details, end } } : {}
      const begun = { at: end.at, isAsking: details.isAsking }
      return end.at + HOOK_MS >= spokenAt ? { begun } : {}
    },
    begin: (id, begun) => verdicts.save(id, { ...UNDER_WAY, ...begun }),
    save: (id, { end, ...details }) => verdicts.save(id, { ...end, ...details }),
    forget: (id) => verdicts.save(id, null),
    agents: () => store.keys(),
  }
}
