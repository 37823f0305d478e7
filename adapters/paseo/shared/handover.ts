import { defineRpc } from '@getpaseo/plugin'
import { z } from 'zod'

const Named = z.object({ id: z.string(), label: z.string() })
const list = <Item extends z.ZodType>(item: Item) => z.array(item).readonly()

const Target = Named.extend({
  exhausted: z.boolean(),
  models: list(
    Named.extend({ exhausted: z.boolean(), efforts: list(Named), effort: z.string().nullable() }),
  ),
  modes: list(Named),
  mode: z.string().nullable(),
  widening: list(z.string().nullable()),
})

const Proposal = z.object({ brief: z.string(), targets: list(Target) })
export type Proposal = z.infer<typeof Proposal>

export const prepareHandover = defineRpc({
  name: 'handover.prepare',
  input: z.object({ agentId: z.string() }),
  output: Proposal,
})

/** Starting a provider can outlast an RPC, so this returns at once and the next one is polled. */
export const startHandover = defineRpc({
  name: 'handover.start',
  input: z.object({
    agentId: z.string(),
    turn: z.string(),
    choice: z.object({
      provider: z.string(),
      model: z.string(),
      mode: z.string().nullable(),
      effort: z.string().nullable(),
      confirmed: z.boolean(),
      brief: z.string(),
    }),
  }),
  output: z.object({ ticket: z.string() }),
})

/** Gives the new agent's id, or null while there is none yet. Rejects if the handover failed. */
export const awaitHandover = defineRpc({
  name: 'handover.await',
  input: z.object({ ticket: z.string() }),
  output: z.object({ created: z.string().nullable() }),
})
