/**
 * One way to find a secret. So that time stays linear, each repetition in a pattern is bounded, or
 * ends the match, or follows a start that cannot recur inside it.
 */
export interface Rule {
  /** Global. Its first group is the value and ends the match; what comes before that stays. */
  readonly pattern: RegExp
  /** Quicker to look for than a slow pattern, and in every text that the pattern matches. */
  readonly cue?: RegExp
  /** `lead` is the match up to the value, and `before` is some text before the match. */
  readonly isSecret: (value: string, before: string, lead: string) => boolean
}

const quotedBy = (mark: string): string =>
  String.raw`(?<=${mark})[^${mark}\n]{1,200}(?<!\\)(?=\\?${mark})`

/** A bare value ends before the next field of a query, or the next word of a script without spaces. */
const BARE = String.raw`(?:(?![;&,][\w-]{1,30}[=:])[^\s"'\x60<\\|\x1b\u3000-\ud7af\uff00-\uffef]){1,200}(?<![.,;:)\]}])`

/** The pattern of a value, with or without quotes, that follows `lead`. */
export const valueAfter = (lead: string, flags = 'gi'): RegExp =>
  new RegExp(
    String.raw`(?:${lead})(?:\\?["'\x60])?(${['"', "'", '`'].map(quotedBy).join('|')}|${BARE})`,
    flags,
  )
