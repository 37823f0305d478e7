import { matchesOf } from '../../time/matches.ts'
import { anyOf, pattern } from '../pattern.ts'
import type { Reset } from '../stop.ts'
import { spaced } from './text.ts'

/** A named value that may bear on a reset: a header, or a field of a body or payload. */
export interface Field {
  /** In lower-case words, such as `x ratelimit reset tokens`. */
  readonly name: string
  /** The value, perhaps followed by other text. */
  readonly value: string
  readonly source: Reset['source']
  /** Equal for neighbours in one object. */
  readonly scope: number
}

const TIMING = /reset|retry|wait|cooldown|available|clears|renews/i
const TIMING_FIELD = new RegExp(pattern`${TIMING}[\w-]{0,40}["']? ?[:=]`, 'i')
const GAUGE = /remaining|percent|utilization|status/i
const WINDOW_NAME = /limit.?type|representative.claim|window.?minutes/i
const MATTERS = new RegExp(anyOf(TIMING, GAUGE, WINDOW_NAME), 'i')
const LONGEST_VALUE = 48
const MOST_FIELDS = 64

const PAIR = new RegExp(
  String.raw`[:=](?<=(?<![\w-])([\w-]{4,60})["']? ?.) ?\[?["']?(?=(.{1,${LONGEST_VALUE}}))`,
  'g',
)

const matters = (name: string): boolean => MATTERS.test(name)

/** Finds `name: value` pairs without parsing, as bodies come cut short or as Python reprs. */
export const fieldsIn = (text: string, source: Field['source']): readonly Field[] => {
  const pairsIn = (object: string, scope: number): readonly Field[] =>
    matchesOf(PAIR, object)
      .filter(([, name = '']) => matters(name))
      .map(([, name = '', value = '']) => ({ name: spaced(name), value, source, scope }))
  const mayHavePairs = text.includes(':') || text.includes('=')
  return mayHavePairs && TIMING_FIELD.test(text)
    ? text.split(/[{}]/).flatMap(pairsIn).slice(0, MOST_FIELDS)
    : []
}

type Header = readonly [name: string, value: string]

/** The IETF's `RateLimit: "api";r=0;t=55` packs what others send as two headers. */
const IETF = /^ratelimit$/i

const unpacked = ([name, value]: Header): readonly Header[] =>
  IETF.test(name)
    ? [
        ['ratelimit-remaining', /\b(?:r|remaining)=(\d+)/.exec(value)?.[1] ?? ''],
        ['ratelimit-reset', /\b(?:t|reset)=(\d+)/.exec(value)?.[1] ?? ''],
      ]
    : [[name, value]]

/** The headers that may bear on a reset. */
export const headerFields = (headers: Readonly<Record<string, unknown>>): readonly Field[] =>
  Object.entries(headers)
    .filter(([name]) => matters(name) || IETF.test(name))
    .flatMap(([name, value]) => unpacked([name, String(value).slice(0, LONGEST_VALUE).trim()]))
    .map(([name, value]) => ({ name: spaced(name), value, source: 'header', scope: 0 }))

/** Whether a field is a header, or one quoted in a body. */
export const isHeader = ({ name, source }: Field): boolean =>
  source === 'header' || /^(x|anthropic) /.test(name)
