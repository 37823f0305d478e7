import * as t from 'io-ts'
import { jsonIn } from '../data/json.ts'
import { clean, clip, line, mended } from './prose.ts'
import type { Gist } from './recap.ts'

const MOST_WORDS = 60
const SUMMARY_LENGTH = 700
const NEXT_LENGTH = 200

/** Far more than a recap needs. It bounds the work that a runaway reply can cause. */
const READ_LENGTH = 4000

const NEXT_LABEL = /(?:^|(?<=[.!?。！？]))[ \t]*next(?: steps?)?[ \t]*[:：]/im
const NO_STEP =
  /^\(?(?:none|nothing|null|n\/a|no next steps?)(?: (?:was )?(?:agreed|asked|yet))?[.)]*$/i
const SENTENCE_END = /[.!?](?=\s)|[。！？]/g

/** Some models put their reasoning first, in tags, and some open the tag in their template. */
const withoutThoughts = (reply: string): string =>
  (reply.split(/<\/think(?:ing)?>/).at(-1) ?? '').replace(/<think(?:ing)?>[^]*/, '')

const withoutMarkup = (text: string): string =>
  text
    .replace(/^ *```.*$/gm, '')
    .replace(/^ *(?:#+|[-*•>]) +|\*\*|`/gm, '')
    .trim()
    .replace(/^(?:here(?: is|['’]s) [\w ]{0,20})?(?:recap|summary) *(?:[:：]|\n)/i, '')

const fromJson = (text: string): readonly [string, string] => {
  const json = jsonIn(text)
  const fields = t.UnknownRecord.is(json) ? json : {}
  const first = (...keys: readonly string[]): string =>
    keys.map((key) => fields[key]).find(t.string.is) ?? ''
  return [first('summary', 'recap'), first('next', 'next_step', 'nextStep')]
}

/** Ends at the last sentence that fits, or in mid-sentence when the first is too long. */
const shortened = (summary: string): string => {
  const words = summary.split(' ').slice(0, MOST_WORDS).join(' ')
  const room = Math.min(words.length, SUMMARY_LENGTH)
  if (summary.length <= room) return summary
  const end = [...summary.matchAll(SENTENCE_END)].findLast(({ index }) => index < room)
  return end ? summary.slice(0, end.index + 1) : clip(summary, Math.min(room + 1, SUMMARY_LENGTH))
}

/** Reads a model's reply, as plain text, Markdown or JSON. Null when it holds no recap. */
export const readRecapReply = (reply: string): Gist | null => {
  const text = withoutMarkup(clean(withoutThoughts(reply)).slice(0, READ_LENGTH)).trim()
  const [said = '', step = ''] = text.startsWith('{') ? fromJson(text) : text.split(NEXT_LABEL)
  const summary = shortened(line(mended(said), READ_LENGTH))
  const next = line(mended(step), NEXT_LENGTH)
  const hasWords = (part: string): boolean => /[\p{L}\p{N}]/u.test(part)
  if (!hasWords(summary)) return null
  return { summary, next: hasWords(next) && !NO_STEP.test(next) ? next : null }
}
