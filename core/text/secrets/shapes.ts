import type { Rule } from './rule.ts'
import { isId, isPackage, isPlaceholder, isScrambled } from './values.ts'

/** How vendors begin their keys, where the beginning alone gives a key away. */
const PREFIXES = [
  'sk-(?:ant|proj|svcacct|admin|or)-', // Anthropic, OpenAI, OpenRouter
  '[rs]k_(?:live|test)_|whsec_', // Stripe
  'gh[opsur]_|github_pat_',
  'gl(?:pat|rt|dt|ptt|cbt|sa)[-_]', // GitLab, Grafana
  'xox[abeoprs][-.]|xapp-', // Slack
  'AIza|GOCSPX-|ya29\\.|1//0', // Google
  'pypi-AgE|dckr_pat_|do[opr]_v1_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-',
  'lin_api_|sntry[su]_|sb_secret_|lsv2_|nvapi-|tskey-|hv[bs]\\.|dp\\.(?:pt|st)\\.|SG\\.',
  'AGE-SECRET-KEY-|ATATT|PMAK-|ABSK',
].join('|')

/** Beginnings that ordinary names share. They count only before a long unbroken run. */
const SHORT_PREFIXES =
  'c?sk[-_]|xai-|pplx-|tvly-|key-|(?:gsk|hf|npm|r8|fw|sbp|ntn|secret|figd|nfp|vcp|rubygems)_|dapi'

/** The start of a word, which may follow a colour or an escaped line break. */
const START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nt]|\[[\d;]{0,12}[mK])`

const PRIVATE_KEY = '-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----'
const GAP = String.raw`(?:[\s>│"',]|\\{1,2}[nr]){0,40}`
const HEADER = String.raw`${GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,80}`

/** The body is matched line by line, so that a key with no last line takes no prose with it. */
const BODY = String.raw`(?:${HEADER}){0,3}(?:${GAP}[A-Za-z\d+/=]{20}[A-Za-z\d+/=]*){1,500}`
const LAST_LINES = String.raw`(?:${GAP}[A-Za-z\d+/=]{1,19}(?![\w+/=])){0,2}${GAP}-----END [A-Z ]{1,40}-----`

const SHAPES = [
  new RegExp(`${PRIVATE_KEY}(?:${BODY}(?:${LAST_LINES})?|${LAST_LINES})`),
  /\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/, // AWS
  /(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w.-]*(?<!\.)/, // JSON web token
  /(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27}[\w-]*/, // Discord
  /(?<!\d)\d{8,10}:AA[\w-]{30}[\w-]*/, // Telegram
  /\b(?:SK[0-9a-f]{32}|[0-9a-f]{32}(?:\.[A-Za-z0-9]{16}|-us\d\d?))\b/, // Twilio, Z.ai, Mailchimp
]

/** The words before a random-looking value that is no secret. */
const HARMLESS = [
  /(?:(?:\b|_)(?:id|ID|sha\d*|cid)|Id|[Hh]ash|[Dd]igest|[Cc]hecksum|integrity|[Nn]once|[Cc]ursor|E[Tt]ag|h1)s?(?: is)?\W{1,5}$/,
  /base64,$|(?:ssh-\w+|nistp\d+) $|SHA256:$|(?:PUBLIC KEY|CERTIFICATE)-----\s+$/,
  /(?::\/\/|node_modules\/|\.pnpm\/)[^\s?#]*$/,
]

const PATH =
  /^\/\/|(?:^|\/)[a-z_-]{3,}\/(?:[a-z_-]{3,}|$)|^\/(?:[a-z]{3,}|Users)\/|^(?:com|org|net|io|dev)\//
const CONTENT_ADDRESS = /^(?:Qm\w{44}|baf[a-z2-7]{50,})$/
const ALPHABET = /abcdefgh|ABCDEFGH/

/** Hex is left alone, as digests and commits are far more common than bare keys. */
const isRandom = (token: string): boolean => {
  const runs = (token.match(/[A-Za-z\d+/]{12,}/g) ?? []).join('')
  if (runs.length < 20 || /^(?:0x)?[\da-f/]+$/i.test(runs) || !isScrambled(runs)) return false
  const hasBothCases = /[a-z]/.test(runs) && /[A-Z]/.test(runs)
  const length = hasBothCases ? 24 : 30
  return token.length >= length && (hasBothCases || (/\d/.test(runs) && !/[\da-f]{20}/.test(runs)))
}

/** Secrets that are known by their own shape. */
export const BY_SHAPE: readonly Rule[] = [
  {
    pattern: new RegExp(`(${SHAPES.map(({ source }) => source).join('|')})`, 'g'),
    isSecret: (value) => !value.endsWith('EXAMPLE'),
  },
  {
    cue: new RegExp(PREFIXES),
    pattern: new RegExp(String.raw`(?=${PREFIXES})${START}([\w.+/=-]+(?<!\.))`, 'g'),
    isSecret: (value) =>
      value.length >= 22 && /\d|[a-z][A-Z]/.test(value.slice(8)) && !isPlaceholder(value),
  },
  {
    cue: new RegExp(SHORT_PREFIXES),
    pattern: new RegExp(String.raw`(?=${SHORT_PREFIXES})${START}([\w-]+)`, 'g'),
    isSecret: (value) =>
      /[A-Za-z\d]{20}/.test(value) && isScrambled(value) && !isPlaceholder(value),
  },
]

/** A long random-looking token of no known vendor. */
export const BY_RANDOMNESS: Rule = {
  // A short run at the end of a line may be the start of a wrapped key.
  pattern: /(?<![\w+/\\-])(?:\\[nt]?)?([\w+/-]{24}[\w+/-]*={0,2}|[\w+/-]{12,23}(?=\r?\n))/g,
  isSecret: (value, before) =>
    isRandom(value) &&
    !isId(value) &&
    !isPackage(value) &&
    ![PATH, CONTENT_ADDRESS, ALPHABET].some((each) => each.test(value)) &&
    !HARMLESS.some((each) => each.test(before)),
}
