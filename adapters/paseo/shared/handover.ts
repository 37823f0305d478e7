import { defineRpc } from '@getpaseo/plugin'
import { z } from 'zod'

const Named = z.object({ id: z.string(), label: z.string() })
const list = <Item extends z.ZodType>(item: Item) => z.array(item).readonly()

const Target = Named.extend({
  exhausted: z.boolean(),
  outOfCredit: z.boolean(),
  models: list(
    Named.extend({ exhausted: z.boolean(), efforts: list(Named), effort: z.string().nullable() }),
  ),
  modes: list(Named),
  mode: z.string().nullable(),
  widening: list(z.string().nullable()),
})

const Picked = z.object({
  provider: z.string(),
  model: z.string(),
  mode: z.string().nullable(),
  effort: z.string().nullable(),
})

const Draft = Picked.extend({ brief: z.string().nullable() }).nullable()

const Proposal = z.object({ brief: z.string(), targets: list(Target), draft: Draft })
export type Proposal = z.infer<typeof Proposal>

export const prepareHandover = defineRpc({
  name: 'handover.prepare',
  input: z.object({ agentId: z.string() }),
  output: Proposal,
})

/** An app has nowhere to store anything, so the server keeps its draft. Null discards it. */
export const keepDraft = defineRpc({
  name: 'handover.keep',
  input: z.object({ agentId: z.string(), draft: Draft }),
  output: z.object({}),
})

/** Starting a provider can outlast an RPC, so this returns at once and the next one is polled. */
export const startHandover = defineRpc({
  name: 'handover.start',
  input: z.object({
    agentId: z.string(),
    turn: z.string(),
    choice: Picked.extend({ confirmed: z.boolean(), brief: z.string() }),
  }),
  output: z.object({ ticket: z.string() }),
})

/** Gives the new agent's id, or null while there is none yet. Rejects if the handover failed. */
export const awaitHandover = defineRpc({
  name: 'handover.await',
  input: z.object({ ticket: z.string() }),
  output: z.object({ created: z.string().nullable() }),
})
