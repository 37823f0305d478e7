import * as E from 'fp-ts/lib/Either.js'
import { absenceOf, resumeFormat, type Absence, type Conversation } from '../../../core/index.ts'
import { ENTRY } from '../names.ts'
import type { Context, Entry } from '../pi.ts'
import { tailOf } from '../session/branch.ts'
import { itemsOf } from '../session/items.ts'
import { messageIn } from '../session/messages.ts'
import { servingModel } from '../session/virtual.ts'

const isFromUser = (entry: Entry): boolean => messageIn(entry)?.role === 'user'

const absencesIn = (entry: Entry): readonly Absence[] => {
  if (entry.customType !== ENTRY.state) return []
  const state = resumeFormat.read(JSON.stringify(entry.data))
  const absence = E.isRight(state) && absenceOf(state.right, Date.parse(entry.timestamp))
  return absence ? [absence] : []
}

/** The current branch, from its last `count` user messages on. */
export const conversationOf = (ctx: Context, count: number): Conversation => {
  const tail = tailOf(ctx.sessionManager, count, ({ role }) => role === 'user')
  const messages = tail.flatMap((entry) => messageIn(entry) ?? [])
  const model = servingModel(ctx)
  return {
    provider: model?.provider ?? 'unknown',
    model: model?.id,
    title: ctx.sessionManager.getSessionName(),
    items: itemsOf(messages.filter(({ role }) => role !== 'prompt')),
    away: tail.slice(tail.findLastIndex(isFromUser) + 1).flatMap(absencesIn),
    running: !ctx.isIdle(),
  }
}
