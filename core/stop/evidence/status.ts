import { anyOf, pattern } from '../pattern.ts'

const STATUS = /([45]\d\d)(?![\w-]|[.,]\d| ?(?:ms|tokens|seconds|chars|characters|lines)\b)/

/** A number is a status only where one is expected: ids and counts contain "429" too. */
const EMBEDDED = new RegExp(
  anyOf(
    pattern`^\W{0,3}${STATUS}`,
    pattern`(?:status|code|error|exception|failed|http(?:/[\d.]+)?|returned)\W{1,4}${STATUS}`,
    pattern`[[(<]${STATUS}[\])>]`,
    pattern`\b${STATUS} (?:status|error|bad |unauth|forbidden|not found|internal|service|gateway)`,
  ),
  'i',
)

/** The HTTP status that a text mentions, if any. */
export const statusIn = (text: string): number | undefined => {
  const digits = EMBEDDED.exec(text)?.slice(1).join('')
  return digits ? Number(digits) : undefined
}
