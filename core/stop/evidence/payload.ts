import * as O from 'fp-ts/lib/Option.js'
import { clip, plainText } from './text.ts'

/** A structured error as text, so that it is read just like one quoted in a message. */
export interface Flattened {
  /** Every field, much as JSON would show it. */
  readonly fields: string
  /** Only the values that describe the error. */
  readonly description: string
  /** What a host calls the failure, the most exact first. */
  readonly codes: readonly string[]
}

const MOST_OBJECTS = 64
const MOST_KEYS = 64

const DESCRIBES = /^$|message|error|code|type|reason|status|detail|body|raw|name/i
/** SDKs attach the request, whose prompt may say anything. Paid overage is not what ran out. */
const MISLEADS = /^(request(body(values)?)?|config|messages|prompt|input|output|stack)$|^overage/i

/** Where Claude Code and Codex name a failure, at the top of their records. */
const CODE_KEYS = ['apiError', 'api_error', 'codex_error_info', 'error']

const keysOf = (value: object): readonly string[] => {
  if (ArrayBuffer.isView(value)) return []
  if (Array.isArray(value)) return Object.keys(value.slice(0, MOST_KEYS))
  // An Error's message is its own but not enumerable.
  return Object.getOwnPropertyNames(value).slice(0, MOST_KEYS)
}

/** A getter or proxy that throws hides only what it guards. */
const entriesOf = (value: object): readonly (readonly [string, unknown])[] =>
  (O.toUndefined(O.tryCatch(() => keysOf(value))) ?? [])
    .filter((key) => !MISLEADS.test(key))
    .map((key) => [key, O.toUndefined(O.tryCatch((): unknown => Reflect.get(value, key)))])

const codesOf = (payload: unknown): readonly string[] => {
  const top = new Map(typeof payload === 'object' && payload ? entriesOf(payload) : [])
  return CODE_KEYS.map((key) => top.get(key)).filter((code) => typeof code === 'string')
}

/** Flattens anything at all, breadth first and within fixed bounds. */
export const flatten = (payload: unknown): Flattened => {
  const objects = new Set<object>([{ '': payload }])
  const fields: string[] = []
  const description: string[] = []

  for (const object of objects) {
    for (const [key, value] of entriesOf(object)) {
      if (typeof value === 'object' && value && objects.size < MOST_OBJECTS) objects.add(value)
      if (typeof value !== 'string' && typeof value !== 'number') continue
      const text = clip(String(value))
      fields.push(`"${clip(key)}":"${text}",`)
      if (DESCRIBES.test(key)) description.push(text)
    }
    fields.push('}')
  }
  return {
    fields: plainText(fields.join('')),
    description: plainText(description.join('. ')),
    codes: codesOf(payload),
  }
}
