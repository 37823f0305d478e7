import type { Item } from '../turn/turn.ts'
import { clean, line, mended } from './prose.ts'

const ERROR_LENGTH = 300
const ERRORS_PER_EXCHANGE = 3

/** What a message costs beyond its text, and the least that is worth sending of one, in tokens. */
const FRAME = 8
const SMALLEST = 80

/** One message as the model reads it. */
export interface Passage {
  readonly from: 'user' | 'assistant' | 'error'
  readonly text: string
}

/** Four Latin letters, digits or spaces make about a token, and so does any other character. */
export const tokensIn = (text: string): number => {
  const others = text.replace(/[A-Za-z0-9 ]+/g, '').length
  return others + (text.length - others) / 4
}

/** Drops the middle: a request tends to come first in its message, and a result last. */
const fitted = (text: string, tokens: number): string => {
  const cost = tokensIn(text)
  if (cost <= tokens) return text
  const half = Math.floor((text.length * tokens * 0.45) / cost)
  return fitted(mended(`${text.slice(0, half)} … ${text.slice(text.length - half)}`), tokens)
}

const textsOf = (items: readonly Item[], kind: Passage['from']): readonly string[] =>
  items.flatMap((item) => (item.kind === kind ? [item.text] : []))

/** Replies are joined, so that a long turn cannot crowd out the request that began it. */
const passagesOf = (exchange: readonly Item[]): readonly Passage[] => [
  { from: 'user', text: clean(textsOf(exchange, 'user').join('\n')) },
  { from: 'assistant', text: clean(textsOf(exchange, 'assistant').join('\n')) },
  ...textsOf(exchange, 'error')
    .slice(-ERRORS_PER_EXCHANGE)
    .map((text): Passage => ({ from: 'error', text: line(text, ERROR_LENGTH) })),
]

const lastExchanges = (items: readonly Item[], count: number): readonly (readonly Item[])[] => {
  const starts = items.flatMap(({ kind }, at) => (kind === 'user' || at === 0 ? [at] : []))
  return starts.slice(-count).map((start, at, kept) => items.slice(start, kept[at + 1]))
}

/**
 * The words of the latest exchanges, within a budget of tokens. From the newest back, each message
 * may take a fifth of what is left, so older ones shrink before any is lost.
 */
export const excerptOf = (
  items: readonly Item[],
  exchanges: number,
  tokens: number,
): readonly Passage[] => {
  const passages = lastExchanges(items, exchanges).flatMap(passagesOf)
  const kept: Passage[] = []
  let left = tokens
  for (const { from, text } of passages.filter(({ text }) => text !== '').toReversed()) {
    if (left < SMALLEST + FRAME) break
    const part = fitted(text, Math.max(SMALLEST, left / 5))
    kept.push({ from, text: part })
    left -= tokensIn(part) + FRAME
  }
  return kept.toReversed()
}
