import { BY_ANSWER } from './secrets/answers.ts'
import { BY_LABEL } from './secrets/labels.ts'
import { BY_PHRASE } from './secrets/phrases.ts'
import { BY_PLACE } from './secrets/places.ts'
import type { Rule } from './secrets/rule.ts'
import { BY_RANDOMNESS, BY_SHAPE } from './secrets/shapes.ts'
import { isScrambled } from './secrets/values.ts'

const MARK = '[redacted]'

/** Randomness comes last, as it may see only a part of what a label shows whole. */
const RULES = [...BY_SHAPE, ...BY_PLACE, ...BY_ANSWER, ...BY_PHRASE, ...BY_LABEL, BY_RANDOMNESS]

/** How much of a value, and of the text before it, a rule is shown, in characters. */
const JUDGED = 200
const BEFORE = 80

/** A value that a terminal broke is at least this long, with what follows the break. */
const SHORTEST_WRAPPED = 24
const MOST_LINES = 8

const REST_OF_RUN = /[\w+/=-]*/y
const NEXT_PART = /\.[\w-]{12,400}/y
const NEXT_LINE = /[ │]{0,8}\r?\n[ \t│>]{0,16}([\w+/-]{3,400}={0,2})(?![\w+/=:(-]|\.\w)/y

const matchAt = (pattern: RegExp, text: string, index: number): RegExpExecArray | null => {
  pattern.lastIndex = index
  return pattern.exec(text)
}

interface Found {
  readonly value: string
  readonly end: number
}

/** A terminal breaks a line at its edge, so a key may go on at the start of the next ones. */
const unwrapped = (text: string, found: Found, lines = MOST_LINES): Found => {
  const [line = '', rest = ''] = matchAt(NEXT_LINE, text, found.end) ?? []
  const value = found.value + rest
  return lines > 0 && value.length >= SHORTEST_WRAPPED && isScrambled(rest)
    ? unwrapped(text, { value, end: found.end + line.length }, lines - 1)
    : found
}

/** Some tokens are several random parts with dots between them. */
const endOfParts = (text: string, end: number): number => {
  for (let part; (part = matchAt(NEXT_PART, text, end)?.[0]) && isScrambled(part);)
    end += part.length
  return end
}

const apply = (text: string, { pattern, cue, isSecret }: Rule): string => {
  if (cue?.test(text) === false) return text
  let kept = ''
  let copied = 0
  for (let match = matchAt(pattern, text, 0); match;) {
    const { 0: all, 1: head = '', index } = match
    const start = index + all.length - head.length
    const { value, end } = unwrapped(text, { value: head, end: start + head.length })
    const before = text.slice(Math.max(0, index - BEFORE), index)
    if (isSecret(value.slice(0, JUDGED), before, text.slice(index, start))) {
      kept += text.slice(copied, start) + MARK
      const rest = head.length < JUDGED ? '' : (matchAt(REST_OF_RUN, text, end)?.[0] ?? '')
      copied = endOfParts(text, end + rest.length)
    }
    // A short value that is no secret may be the label of the next one.
    const next = start > index && head.length < BEFORE ? start : start + head.length
    match = matchAt(pattern, text, Math.max(copied, next))
  }
  return kept + text.slice(copied)
}

/** Replaces every key, token and password that it recognises with `[redacted]`, in linear time. */
export const redact = (text: string): string => RULES.reduce(apply, text)
