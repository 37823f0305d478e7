import { HOUR } from '../../time/units.ts'
import type { Clues } from './clues.ts'

/** Habits of one vendor that change what a message means. */
export interface Vendor {
  /** Matches the provider's id, or a mark that it leaves in its messages. */
  readonly marks: RegExp
  /** The offset of the times that it prints without a zone. */
  readonly offset?: number
  /** It uses OpenAI's out-of-money wording for a quota that renews. */
  readonly quotaRenews?: boolean
  /** Its spending caps run on a schedule, whether or not it says so. */
  readonly capRenews?: boolean
}

const VENDORS: readonly Vendor[] = [
  { marks: /google|gemini|vertex|resource.?exhausted/i, quotaRenews: true },
  {
    marks: /alibaba|aliyun|dashscope|bailian|qwen|throttling\.|allocated quota/i,
    quotaRenews: true,
  },
  { marks: /\bz\.?ai\b|zhipu|bigmodel|code\W{1,4}13[012]\d\b/i, offset: 8 * HOUR },
  { marks: /(?:limit will reset at|限额将在) 20\d\d-\d\d-\d\d \d/, offset: 8 * HOUR },
  { marks: /Usage limit reached for the past \d/, offset: 8 * HOUR },
  { marks: /\/(?:usage-credits|extra-usage)|You've hit your [^.·]+(?:·|\. \/)/, capRenews: true },
]

/** A habit of the vendor that the message, or the provider's id, points to. */
export const habitOf = <Habit extends keyof Vendor>(
  habit: Habit,
  { provider, text }: Clues,
): Vendor[Habit] | undefined =>
  VENDORS.find((each) => each[habit] && (each.marks.test(provider) || each.marks.test(text)))?.[
    habit
  ]
