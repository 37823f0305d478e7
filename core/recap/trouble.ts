// What a report says went wrong or needs care. A recap must not leave this out for good news.
import type { Sentence } from './markdown.ts'
import { closed, cutTo } from './words.ts'

const anyOf = (patterns: readonly string[], flags = 'i'): RegExp =>
  new RegExp(patterns.join('|'), flags)

const NOT = String.raw`(?: ?not|n['’]t)`
const FAILS = String.raw`(?:fail(?:s|ed|ing)?|crash(?:es|ed|ing)?|hangs?|tim(?:es?|ed|ing) out|errors out|broke)`

const FAILURE = anyOf([
  String.raw`\b(?:tests?|specs?|suites?|builds?|lint\w*|checks?|ci|deploy\w*|migrations?|install\w*|push|compil\w+|jobs?|them|it|\d+)(?: \S+){0,4}? ${FAILS}\b`,
  String.raw`\b(?:still|now|keeps?|is|are) (?:${FAILS}|broken|red|blocked|flaky|untested|unverified|incomplete|unresolved)\b`,
  String.raw`\bi(?: still)? (?:(?:could|can?|have|did|was)${NOT}|(?:was|am) unable|failed|broke|gave up|ran out|skipped)\b`,
  String.raw`\b(?:do|does|did|will|wo|is|are)${NOT} (?:yet )?(?:work|pass|compil|build|fix)`,
  String.raw`\bno longer (?:works?|pass|compiles?|builds?)|\bstill (?:\w+ )?(?:errors?|failures?|throws?)\b|\b(?:errors?|failures?) remains?\b`,
  String.raw`\bnot (?:yet |been )*(?:tested|verified|fixed|implemented|finished)\b|\bdo${NOT} (?:deploy|merge|ship|release)\b`,
  String.raw`^(?:unfortunately|warning:|caution|blocked|blocker|failed|unable to|(?:could|can?)${NOT})|\bdata loss\b|⚠`,
  String.raw`仍然?(?:失败|报错)|(?:测试|构建|编译)失败|未能|失敗し(?:ました|ています)|できませんでした`,
])

/** A failure that is denied, over, or only supposed, to the end of its clause. */
const NO_FAILURE = anyOf(
  [
    String.raw`\b(?:0|no|zero|none|never|without|if|when|whenever|unless|would|because|previously|used to|(?:was|were) (?=\w+ing\b)|fix(?:ed|es)|resolved|prevents?|verif(?:y|ies))\b(?! longer (?:work|pass|compile|build))(?:(?! (?:but|and|yet) )[^,;:—])*`,
    String.raw`^(?:before|problem|(?:root )?cause):.*`,
  ],
  'gi',
)

/** Holds something back, without naming a failure. */
const CAVEAT =
  /^(?:however|that said|note(?: that|:)|important:|caveat|be (?:aware|careful)|one (?:caveat|catch|problem|concern))|[❌✗]/i

/** Heads a list of what is wrong or left. */
const TROUBLE_AHEAD =
  /^(?:(?:known|remaining|open|outstanding|unresolved) (?:issues?|problems?|failures?|work)|(?:still )?failing(?: tests)?|failures|failed|not (?:done|working)|blockers?|warnings?|caveats?):?$/i

const fails = (text: string): boolean => FAILURE.test(text.replace(NO_FAILURE, ' '))

/** The sentences that tell of failure, or else those with a caveat. */
export const troublesIn = (sentences: readonly Sentence[]): readonly string[] => {
  const texts = sentences.flatMap(({ text }, at) => {
    const above = sentences[at - 1]?.text ?? ''
    if (TROUBLE_AHEAD.test(above))
      return [{ text: `${above.replace(/:$/, '')}: ${text}`, is: true }]
    return TROUBLE_AHEAD.test(text) ? [] : [{ text, is: fails(text) }]
  })
  const failures = texts.filter(({ is }) => is)
  const found =
    failures.length > 0
      ? failures
      : texts.filter(({ text }) => CAVEAT.test(text) && !text.endsWith(':'))
  return found.map(({ text }) => closed(text))
}

/** A trouble in `room` words. Where it must be cut, the clause that fails is what stays. */
export const troubleWithin = (text: string, room: number): string => {
  const cut = cutTo(text, room)
  if (cut === text || fails(cut)) return cut
  const clauses = text.split(/(?<=[,;—]) | (?=but )/)
  const at = clauses.findIndex(fails)
  return at > 0 ? cutTo(`…${clauses.slice(at).join(' ')}`, room) : cut
}
