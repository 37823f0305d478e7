import { anyOf, near, pattern, wording } from '../../pattern.ts'

const INPUT = /prompt|input|conversation|context|messages?|request|payload|history|content/
const WINDOW = anyOf(
  /context (window|length|limit|size|budget)|n ctx\b/,
  /(prompt|input|seq|sequence|model) (length|len)\b(?! or)/,
)
const OVERRUN = /exceed|(longer|larger|greater) than|out of room|reached|\bfull\b|overflow|\bmax/

/** The request is bigger than the model, or the whole allowance, can take. */
export const TOO_LARGE = wording(
  pattern`too (long|large|big)(?<=\b${INPUT}( (?!t(ook|ak))\w+){0,2} too \w+)`,
  near(WINDOW, OVERRUN),
  /context (size|length|window) (is|of) (only )?\d|context (\w+ )?overflow|range of input length/,
  /(prompt|input|total|message) (tokens?|size)( count| length)?[^.]{0,20}exceeds?\b/,
  /(prompt|input|request) exceeds (the )?(model's )?max(?!imum usage)/,
  /model('s)? (max\w* )?token limit|max(imum)? tokens of \d+ exceeded/,
  /(prompt|input|message|request) (has|contains) \d+ tokens/,
  /reduce the length of (?!max|output)|too many (input|total text|prompt) |too many tokens(:| in)/,
  /(context|body|payload) exceeds|context refilled|session too large|too(?<=^ too) many tokens$/,
  /token limit exceeded.{0,40}(shorten|new conversation)/,
  /inputs tokens \+|expected max length|max prompt tokens|string above max length/,
  /(上下文|输入|提示词|prompt).{0,10}(过长|超长|超过|超出)|超[过出].{0,10}(上下文|长度)|压缩上下文/,
)
