import { anyOf, pattern } from '../../pattern.ts'

const INPUT = /prompt|input|conversation|context|messages?|request( body| entity)?|payload|history/
const WINDOW = /context (window|length|limit|size)|(prompt|input|sequence|model) (length|len\b)/

/** The request is bigger than the model, or the whole allowance, can take. */
export const TOO_LARGE = anyOf(
  pattern`\b${INPUT}( \w+){0,2} too (long|large|big)`,
  pattern`(exceed\w*|longer than|larger than|greater than|out of room in|reached)[^.]{0,50}${WINDOW}`,
  pattern`${WINDOW}[^.]{0,30}(exceed|reached|full|overflow)|max(imum)? (allowed )?${WINDOW}`,
  /\b(prompt|input|message) (tokens?|size)( count| length)?[^.]{0,30}exceed(?![^.]{0,60}(per|rate))/,
  /exceed\w* (the )?model('s)? (max\w* )?token limit|context overflow|range of input length/,
  /reduce the length of|too many (input|total text|prompt) |too many tokens(:| in)/,
  /inputs tokens \+|expected max length|max prompt tokens|string above max length/,
  /(上下文|输入|提示词|prompt).{0,10}(过长|超长|超过|超出)|超[过出].{0,10}(上下文|长度)/,
)
