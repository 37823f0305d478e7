import * as t from 'io-ts'
import { nullable } from '../data/codecs.ts'
import { storedFormat, type Format } from '../data/format.ts'
import type { HandoverChoice } from './choice.ts'

/** A handover that the user has edited and not sent. Consent is asked for afresh, so it is not kept. */
export interface HandoverDraft extends Omit<HandoverChoice, 'brief' | 'confirmed'> {
  /** Null while it is unedited, so that it follows the conversation. */
  readonly brief: string | null
}

/** How a draft is stored. */
export const draftFormat: Format<HandoverDraft> = storedFormat(
  1,
  t.type({
    provider: t.string,
    model: t.string,
    mode: nullable(t.string),
    effort: nullable(t.string),
    brief: nullable(t.string),
  }),
)
