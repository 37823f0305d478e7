import type { Evidence } from '../stop.ts'
import { fieldsIn, headerFields, type Field } from './fields.ts'
import { flatten } from './payload.ts'
import { statusIn } from './status.ts'
import { plainText, wordsOf } from './text.ts'

/** Evidence in the few forms that the rules and the reset readers work on. */
export interface Clues {
  /** The message and the payload's description, on one line. */
  readonly text: string
  /** The same, as lower-case words. */
  readonly words: string
  /** Where a host reports a dead process. The lines after it are that process's own output. */
  readonly firstLine: string
  readonly fields: readonly Field[]
  /** The host's own names for the failure, the most exact first. */
  readonly codes: readonly string[]
  /** The status of the failure. One inside a stream arrives under a 200, which says nothing. */
  readonly status: number | undefined
  readonly provider: string
  readonly observedAt: number
  readonly zone: string
}

const LONGEST_LINE = 160

const firstLineOf = (text: string): string => {
  const start = text.slice(0, LONGEST_LINE)
  return start.includes('\n') ? start.slice(0, start.indexOf('\n')) : start
}

/** Gathers the clues. Their size is bounded, whatever the size of the text or the payload. */
export const cluesOf = (evidence: Evidence): Clues => {
  const { status = 0, resetAt, provider = '', observedAt, zone } = evidence
  const headers =
    resetAt === undefined
      ? evidence.headers
      : {
          ...evidence.headers,
          'retry-after-ms': String(Math.max(0, Math.ceil(resetAt - observedAt))),
        }
  const message = plainText(evidence.text)
  const payload = evidence.payload === undefined ? undefined : flatten(evidence.payload)
  const text = payload?.description ? `${message}. ${payload.description}` : message
  return {
    text,
    words: wordsOf(text),
    firstLine: firstLineOf(evidence.text),
    codes: payload?.codes ?? [],
    fields: (headers ? headerFields(headers) : []).concat(
      payload ? fieldsIn(payload.fields, 'payload') : [],
      fieldsIn(message, 'text'),
    ),
    status: status >= 400 ? status : (statusIn(message) ?? (payload && statusIn(payload.fields))),
    provider,
    observedAt,
    zone,
  }
}

/** The same clues with only some of the fields. */
export const keeping = (clues: Clues, wanted: (field: Field) => boolean): Clues => ({
  ...clues,
  fields: clues.fields.filter(wanted),
})
