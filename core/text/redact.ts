const MARK = '[redacted]'

// Every pattern takes linear time: each repetition is bounded, or ends the match, or follows a
// start that cannot recur inside it.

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
]

/** Beginnings that ordinary names share. They count only before a long unbroken run. */
const SHORT_PREFIXES =
  'c?sk[-_]|xai-|pplx-|tvly-|key-|(?:gsk|hf|npm|r8|fw|sbp|ntn|secret|figd|nfp|vcp|rubygems)_|dapi'

const START = String.raw`(?<![A-Za-z0-9])`

/** Secrets that are known by their own shape. */
const SHAPES: readonly RegExp[] = [
  // A key that was pasted without its last line takes the rest of the text with it.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----[^]*?(?:-----END [A-Z ]{1,40}-----|$)/g,
  new RegExp(String.raw`${START}(?:${PREFIXES.join('|')})[\w+/=-]{16}[\w.+/=-]*(?<!\.)`, 'g'),
  new RegExp(String.raw`${START}(?:${SHORT_PREFIXES})(?:[\w-]{0,12}[A-Za-z0-9]{20})[\w-]*`, 'g'),
  /\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/g, // AWS
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*(?<!\.)/g, // JSON web token
  /(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g, // Discord
  /(?<!\d)\d{8,10}:AA[\w-]{30,}/g, // Telegram
  /\b(?:SK[0-9a-f]{32}|[0-9a-f]{32}\.[A-Za-z0-9]{16})\b/g, // Twilio, Z.ai
]

const PASSWORD = 'pass(?:word|wd|phrase)|[_-]pass|[_;-]pwd'
const KEY =
  'secret|token|credentials?|[_-]auth|(?:api|access|account|private|secret|signing)[ _-]?key|_key'

/** What may close a label, as in `"key"]` or `**Key**`, and a type annotation after it. */
const LABEL_END = String.raw`\\?["'\x60]?[\]*]{0,2}(?:: ?(?:string|str|String|&str)(?= =))?`
const ASSIGNED = String.raw`${LABEL_END}[ \t]{0,8}(?:=>|:=|[:=])\*{0,2}(?!\*)[ \t]{0,8}`
const QUOTED = String.raw`"[^"\n]{4,400}"|'[^'\n]{4,400}'`
const TYPE_OR_LOOKUP = String.raw`(?:string|str|null|undefined|true|false)\b|process\.env|os\.|\$\{`

/** Secrets that are known by what comes before them. That part is the first group, and stays. */
const CONTEXTS: readonly RegExp[] = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/]{1,300}(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /([?&](?:key|sig|signature|x-amz-signature|x-goog-signature)=)[\w%+/=.-]{12,}/gi,
  /(authorization\\?["']?[:=] {0,4}\\?["']?(?:basic|bearer|token) )[\w.~+/=-]+/gi,
  /(\bbearer )(?=[a-z._-]{0,40}\d)[\w.~+/=-]{12,}/gi,
  /(\b(?:set-)?cookie: )[\w.-]{1,60}=[^\n"']+/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:)[^\s"']+/g,
  /(--(?:password|token|secret|api-key) )[^\s-]\S{5,}/g,
  /(\b(?:mysql\w{0,5}|mariadb)\b[^\n]{0,200}? -p|\bsshpass -p ?)\S+/g,
  new RegExp(String.raw`(<\w{0,20}(?:${KEY}|${PASSWORD})>)[^<\n]{4,400}(?=</)`, 'gi'),
  new RegExp(
    String.raw`(\bset [\w.-]{0,40}(?:${KEY}|${PASSWORD}) )(?=\S{0,40}\d|\S{24})\S{8,}`,
    'gi',
  ),
  new RegExp(
    String.raw`((?:${PASSWORD})${ASSIGNED})(?!${TYPE_OR_LOOKUP})(?:${QUOTED}|\S{4,})`,
    'gi',
  ),
  // A bare value needs a digit or great length, or `token: expired` would be lost.
  new RegExp(
    String.raw`((?:${KEY}|${PASSWORD})(?:${ASSIGNED}| is ))(?!${TYPE_OR_LOOKUP})` +
      String.raw`(?:${QUOTED}|(?=\S{0,40}\d|\S{24})[^\s,;&()]{8,})`,
    'gi',
  ),
]

/** Replaces every key, token and password that it recognises with `[redacted]`, in linear time. */
export const redact = (text: string): string =>
  CONTEXTS.reduce(
    (rest, context) => rest.replace(context, `$1${MARK}`),
    SHAPES.reduce((rest, shape) => rest.replace(shape, MARK), text),
  )
