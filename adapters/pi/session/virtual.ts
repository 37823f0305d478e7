// A virtual model routes each request to a real one. pi selects the first, and replies name the second.
import * as t from 'io-ts'
import type { TurnEnd } from '../../../core/index.ts'
import type { Context, Model } from '../pi.ts'
import { backwards } from './branch.ts'
import { messageIn } from './messages.ts'

const ModelChange = t.type({
  type: t.literal('model_change'),
  provider: t.string,
  modelId: t.string,
})

const isVirtual = ({ api }: Model): boolean => api === 'pi-virtual'

/** A turn's end, under the name of the model that was selected for it. */
export const asSelected = (ctx: Context, end: TurnEnd): TurnEnd => {
  let reached = false
  for (const entry of backwards(ctx.sessionManager)) {
    reached ||= entry.id === end.id
    if (!reached || !ModelChange.is(entry)) continue
    const model = ctx.modelRegistry.find(entry.provider, entry.modelId)
    return model && isVirtual(model) ? { ...end, provider: model.provider, model: model.id } : end
  }
  return end
}

/** The real model that has the conversation: the selected one, or the last that it routed to. */
export const servingModel = (ctx: Context): Model | undefined => {
  if (ctx.model && isVirtual(ctx.model))
    for (const entry of backwards(ctx.sessionManager)) {
      const message = messageIn(entry)
      if (message?.role !== 'assistant') continue
      const model = ctx.modelRegistry.find(message.provider ?? '', message.model ?? '')
      if (model && !isVirtual(model)) return model
    }
  return ctx.model
}
