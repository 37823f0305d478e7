// Passwords that have no label of their own, as they answer a program that asks for one.
import type { Rule } from './rule.ts'
import { isGiven, isState } from './values.ts'

/** Scripts leave out the first letter, so as to match both cases. */
const ASKED = String.raw`(?<![\w$\{])(?:(?:p|\[pp\])?ass(?:word|wd| ?phrase|code)|pin\b|secret:)`
const HAS_PROMPT = /ass(?:word|wd| ?phrase|code)|pin\b|secret:|sudo|stdin/i

/** A command that reads a password from its input, and one that reads `user:password`. */
const READS_PASSWORD = [
  String.raw`pass\w{0,6}(?:-on)?-(?:stdin|fd)|pass[\w-]{0,12}[ =](?:/dev/)?stdin|--with-token`,
  String.raw`\bsudo(?:["', ]{1,4}-\w(?: \w{1,30}| ["']{2})?){0,3}["', ]{1,4}(?:-\w{0,2}S|--stdin)`,
  String.raw`(?<![\w/.-])(?:(?:smb|vnc|ht)?passwd|kinit|cryptsetup|su|ssh-add)(?![\w/.-])`,
  String.raw`\b(?:secrets? (?:put|set|create)|pass insert|vault login|ConvertTo-SecureString)\b`,
].join('|')
const READS_LOGIN = String.raw`(?:sudo )?(?:[\w/]{0,20}chpasswd|base64(?! -+d))`

const ECHO = String.raw`\b(?:echo|printf|yes|Write-Output)(?: -[ne]{1,2}| ["']?%s(?:\\n)?["']?)? \$?["']?`
const PIPED = String.raw`([^\n"'|]{1,200}?)(?=["']? ?\|[^\n|]{0,120}(?:${READS_PASSWORD}))`

/** A string, without the Enter that ends it. */
const typedIn = (mark: string): string =>
  String.raw`(?<=${mark})(?:[^${mark}\\\n]|\\[^rn${mark}\n]){1,200}(?=\\[rn]|\\?${mark})`
const TYPED = String.raw`(?:[bru$]?\\?["'\x60])?(${['"', "'", '`'].map(typedIn).join('|')}|(?<= )[^\s"'\\]{1,200}(?=\\r))`

/** A prompt as a script waits for it: in quotes, as a pattern, bare, or named in a comment. */
const PROMPT = String.raw`${ASKED}(?:[^\n"']{0,60}["']|[:*/}]| prompt)|${READS_PASSWORD}`

/** What types a line into another program. */
const SENDS = [
  String.raw`(?:exp_)?send(?:ln|-keys(?: -t \S{1,40})?)?(?: -[sh-]){0,2} `,
  String.raw`send_?line\(|communicate\(|input=`,
].join('|')

/** Most programs print with these too, so they count only after a wait, and with an Enter. */
const WRITES = String.raw`(?:(?:send(?:all)?|write(?:_channel)?)\(|(?:response|answer|input)["']? ?[=:] ?)(?=[^\n]{1,200}?\\[rn]["'\x60])`
const WAITS = /expect|wait|until|recv|match|includes|pattern|prompt|sudo|stdin/i

/** Only the first thing sent answers the prompt, and only if no other prompt came between. */
const BETWEEN = String.raw`(?:(?!expect|send|write|until)[^]){0,160}?`

/** How a test fills in a form, after the field's name. */
const FILLS = [
  String.raw`[^\n;]{0,40}?\.(?:(?:fill|type|send_?keys|set_?value|val|pressSequentially)\(|value ?= ?)`,
  String.raw`(?<=\b(?:fill|type|fill_in|set_?value)[( ][^\n]{1,60})[^\n,;]{0,20}, (?:with: )?`,
].join('|')

/** A prompt on the screen, at the start of its line. */
const SHOWN = String.raw`^ {0,8}(?:\[sudo\] |\S{1,80}'s |(?:Enter|Re-?type|Re-?enter|Confirm|Current|New|Old) (?:\w{1,12} ){0,2}|(?=\w{8} for ))pass(?:word| ?phrase)(?: [^\n]{1,100}?)?: {0,4}`

/** `$env(PW)` is a variable in Tcl, and a word as short as `yes` answers another question. */
const isAnswer = (value: string): boolean =>
  value.length > 3 && isGiven(value) && !/^\$[a-z_:]+\(/i.test(value)

const piped = (pattern: string): Rule => ({
  cue: /\||<</,
  pattern: new RegExp(pattern, 'gm'),
  isSecret: isGiven,
})

const answer = (pattern: string, isSecret: Rule['isSecret']): Rule => ({
  cue: HAS_PROMPT,
  pattern: new RegExp(pattern, 'gim'),
  isSecret,
})

/** Secrets that are known by what asked for them: a command, a prompt or a form. */
export const BY_ANSWER: readonly Rule[] = [
  piped(String.raw`${ECHO}[\w.@$-]{1,60}:(?!//)([^\n"'|]{1,200}?)(?=["']? ?\| ?${READS_LOGIN})`),
  piped(String.raw`(?:${ECHO}|(?:^ {0,8}|= )["'])${PIPED}`),
  piped(
    String.raw`(?:${READS_PASSWORD})[^\n|<]{0,120}<<(?:< ?\$?["']?|-? ?["']?\w{1,20}["']?\r?\n[ \t]{0,16})((?<=["'])[^\n"']{1,200}|[^\s"']{1,200}(?=\r?$| ?[;&|>]))`,
  ),
  answer(`(?:${PROMPT})${BETWEEN}(?:${SENDS})${TYPED}`, isAnswer),
  answer(
    `(?:${PROMPT})${BETWEEN}${WRITES}${TYPED}`,
    (value, before, lead) => isAnswer(value) && WAITS.test(before + lead),
  ),
  answer(String.raw`send(?:line)?after\([^\n,]{0,60}${ASKED}[^\n,]{0,60}, ?${TYPED}`, isAnswer),
  answer(String.raw`ass(?:word|wd|phrase)(?:${FILLS})${TYPED}`, isAnswer),
  answer(String.raw`${SHOWN}(\S{1,200})(?= ?\r?$)`, (value) => isAnswer(value) && !isState(value)),
]
