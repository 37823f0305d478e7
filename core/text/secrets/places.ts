import { valueAfter, type Rule } from './rule.ts'
import { isGenerated, isId, isOdd, isPlaceholder, isPublic } from './values.ts'

/** What a manual writes where the credential goes. */
const STAND_IN = /^(?:[a-z]+[_-])*(?:pass(?:word|wd)?|pwd|secret|token|key)$/i

const isGiven = (value: string): boolean =>
  !isPlaceholder(value) && !STAND_IN.test(value) && !value.startsWith('-')

const isOpaque = (value: string): boolean =>
  !isPublic(value) && !value.includes(' ') && (isGenerated(value) || isOdd(value))

/** The arguments of one command, which may go on over several lines. */
const ARGUMENTS = String.raw`\b(?:[^\n|;&]|(?<=\\\r?)\n){0,200}? `

/** A command, and the option that takes its password. Other commands use the same letters. */
const OPTIONS: readonly (readonly [command: string, option: string])[] = [
  ['curl|https?(?= )', String.raw`(?:-[uUa]|--user|--proxy-user|--auth)[ =]?["']?[^\s:]{0,100}:`],
  ['mysql\\w{0,5}|mariadb', '-p(?! )'],
  ['(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore)', '-p '],
  ['smb\\w{3,7}|rpcclient|net (?:rpc|ads)', String.raw`(?:-U ?|--user[ =])["']?[^\s%]{1,100}%`],
  ['redis-cli', '-a '],
  ['sqlcmd|bcp|mosquitto_[ps]ub|unzip|zip', '-P '],
  ['ldap\\w{3,6}', '-w '],
  ['openssl', '(?:-pass\\w{0,3} pass:|-k )'],
  ['gh secret set', '(?:-b|--body) '],
  ['htpasswd(?= -\\w{0,3}b)', '[^\\s-]\\S{0,80} \\w{1,40} '],
]

const COMMANDS = [
  ...OPTIONS.map(([command, option]) => String.raw`\b(?:${command})${ARGUMENTS}${option}`),
  'sshpass -p ?|ConvertTo-SecureString (?:-String )?|\\brequirepass (?=\\S{1,80}$)',
  `(?:IDENTIFIED (?:WITH \\w{1,40} )?BY|identified by|PASSWORD|with password) (?=')`,
  String.raw`[Aa]uth ?[=(]\(?["'][^"'\n]{1,80}["'], ?(?=["'])`,
  String.raw`\bmachine \S{1,80}\s{1,8}login \S{1,80}\s{1,8}password `,
].join('|')

/** Each of `COMMANDS` has an option, a quote or one of these words. */
const IN_A_COMMAND = / -|[ (=]["']|ConvertTo|requirepass|password/

const AUTHORIZATION = /authorization|bearer/i

/** Secrets that are known by where they stand in a URL, a header or a command. */
export const BY_PLACE: readonly Rule[] = [
  {
    pattern: /:\/\/[^\s:/]{0,100}:(?!\d{1,5}[/?])([^\s"']{1,200}?)(?=@[^\s@/]{1,200}(?![^\s/]))/g,
    isSecret: isGiven,
  },
  { pattern: /:(?!\/\/)([^\s:]{1,100})(?=@(?:tcp|unix)\()/g, isSecret: isGiven },
  { pattern: /:\/\/([\w-]{16,200})(?=(?::[\w-]{0,20})?@)/g, isSecret: isGenerated },
  {
    pattern: /(?:hooks\.slack\.com\/\w{1,12}|\/(?:api\/)?webhook(?:s|b2)?)\/([\w/@-]+)/g,
    isSecret: (value) => value.length >= 24 && isGenerated(value),
  },
  {
    // An object's id follows the name of its collection. A key follows the API's host or version.
    pattern:
      /:\/\/(?:[\w.-]{0,60}(?:api|rpc|mainnet|node)[\w.-]{0,60}|[\w./:-]{1,120}?\/(?:v\d{1,2}|(?:api[_-]?)?key|token))\/(?!0x)([\w-]{20,200})(?![\w.-]*\w)/g,
    isSecret: (value) => isGenerated(value) && !isId(value),
  },
  {
    pattern: /[?&](?:sig|(?:x-\w{1,8}-)?signature|code|appid)=([\w%+/=.-]+)/gi,
    isSecret: isGenerated,
  },
  {
    cue: AUTHORIZATION,
    pattern: valueAfter(String.raw`authorization\\?["']?[:=,] {0,4}\\?["']?[a-z-]{3,12} `),
    isSecret: (value) => isOpaque(value) || /^[A-Za-z\d+/]{6,}==?$/.test(value),
  },
  {
    cue: AUTHORIZATION,
    pattern: valueAfter(String.raw`authorization\\?["']?[:=] {0,4}|\bbearer `),
    isSecret: isOpaque,
  },
  {
    pattern:
      /(?:\bcookie\\?["']?: ?|--cookie | -b )\\?["']?([\w.-]{1,60}=[^\s"';\\]{1,4000}(?:; ?[\w.-]{1,60}=[^\s"';\\]{0,4000}){0,100})/gi,
    isSecret: (value) => !isPlaceholder(value),
  },
  { cue: IN_A_COMMAND, pattern: valueAfter(COMMANDS, 'gm'), isSecret: isGiven },
  {
    pattern:
      /\becho (?:-n )?["']?([^\s"']{1,200})(?=["']? \| [^\n]{0,120}(?:--password-stdin|--with-token|sudo -S))/g,
    isSecret: isGiven,
  },
  {
    pattern:
      /\b(?:log ?in|sign in|credentials|creds)\b[^\n/]{1,60}(?: \/ |\w[/:])(\S{6,80})(?<![.,])/gi,
    isSecret: (value) => /^(?=.*[A-Z])[^/:]+$/.test(value) && isOdd(value) && !isPublic(value),
  },
]
