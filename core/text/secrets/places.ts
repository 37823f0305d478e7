import { valueAfter, type Rule } from './rule.ts'
import { isGenerated, isGiven, isId, isOdd, isPlaceholder, isPublic } from './values.ts'

const isOpaque = (value: string): boolean =>
  !isPublic(value) && !value.includes(' ') && (isGenerated(value) || isOdd(value))

/** What follows `user /` where a sentence is about logging in. */
const isChosen = (value: string): boolean =>
  /^(?=.*[A-Z])[^/:]+$/.test(value) && isOdd(value) && !isPublic(value)

/** The arguments of one command, which may go on over several lines. */
const ARGUMENTS = String.raw`\b(?:[^\n|;&]|(?<=\\\r?)\n){0,200}? `

/** A command, and the option that takes its password. Other commands use the same letters. */
const OPTIONS: readonly (readonly [command: string, option: string])[] = [
  ['curl|https?(?= )', String.raw`(?:-[uUa]|--user|--proxy-user|--auth)[ =]?["']?[^\s:]{0,100}:`],
  ['mysql\\w{0,5}|mariadb|7z[az]?|(?:un)?rar', '-p(?! )'],
  ['lftp', String.raw`-u ["']?[^\s,]{1,100},`],
  ['[xw]freerdp\\d?', '/p:'],
  ['signtool', '/p '],
  ['ssh-keygen', '-[NP] (?!["\']{2})'],
  ['(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore)', '-p '],
  ['smb\\w{3,7}|rpcclient|net (?:rpc|ads)', String.raw`(?:-U ?|--user[ =])["']?[^\s%]{1,100}%`],
  ['snmp\\w{3,8}', '-[AXc] '],
  ['mysqladmin', 'password '],
  ['user(?:add|mod)|security \\w{3,6}-keychain', '-p '],
  ['redis-cli', '-a '],
  ['sqlcmd|bcp|mosquitto_[ps]ub|unzip|zip|ipmitool', '-P '],
  ['ldap\\w{3,6}', '-w '],
  ['openssl', '(?:-pass\\w{0,3} pass:|-k )'],
  ['keytool|jarsigner', '-(?:src|dest)?(?:store|key)pass '],
  ['gh secret set', '(?:-b|--body) '],
  ['(?:ht|mosquitto_)passwd(?= -\\w{0,3}b)', '[^\\s-]\\S{0,80} \\w{1,40} '],
]

/** The last argument, apart from options in the style of Windows. */
const LAST = String.raw`(?!/)(?=(?:"[^"\n]{1,200}"|\S{1,200})(?: [/|>&]|[;\x60]|$))`

/** Commands that take a password with no option before it. */
const BY_POSITION = [
  String.raw`\b(?:net user|rabbitmqctl (?:add_user|change_password)|wpa_passphrase) (?:"[^"\n]{1,60}"|\S{1,60}) `,
  String.raw`\bmc alias set (?:\S{1,200} ){3}`,
  String.raw`\bnet use (?:\S: )?\\\\\S{1,200} (?:/user:\S{1,80} )?`,
  String.raw`\bchpasswd <<< ?["']?[\w.$-]{1,40}:`,
  String.raw`\d> (?:AUTH|auth) (?:\w{1,40} )?`, // Redis
  String.raw`^(?:enable|username \S{1,60}(?: privilege \d\d?)?) (?:secret|password) (?:\d )?`, // Cisco
  'IDENTIFIED BY ',
].join('|')

/** Calls that take a user and then a password, and those that take an address first. */
const CALLS = [
  String.raw`(?:\b[A-Z]\w{0,40}(?:Credentials?|Authentication(?:Token)?)|[\w.][Aa]uth|auth ?= ?|\b(?:log[Ii]n|(?:simple_)?bind_s|Credentials\.basic|WiFi\.begin))\(`,
  String.raw`\b(?:[gG]etConnection|mysqli?(?:_connect)?|PDO|FTP(?:_TLS)?|PlainAuth)\([^,\n]{1,200}, ?`,
  String.raw`(?:AndPassword|[sS]ign_?(?:[iI]n|[uU]p)|create_(?:super)?user)\((?:[^,\n]{1,60}, ?)?(?=["'][\w.+-]{1,60}@)`,
].join('|')

/** A test's own `login` takes a browser or a request first, or a user and then how to go in. */
const NO_USER = String.raw`(?:page|driver|browser|client|app|ctx|context|req|request|t)\b`
const ROLE =
  '(?:(?:super_?)?(?:admin|user)|administrator|owner|manager|moderator|editor|author|member|staff|customer|viewer|reader|guest)'
const SIGN_IN_BY = 'google|github|apple|facebook|microsoft|sso|saml|oauth|ldap|local|basic|jwt'

/** Calls that take a password first, to hash it or to check it. */
const HASHES = String.raw`\b(?:(?:bcrypt|argon2)\.(?:hash|compare)(?:Sync)?|(?:hash|check)pw|(?:generate_)?password_hash|password_verify|make_password)`

/** Oracle's tools take `user/password@database`. */
const ORACLE_LOGIN = [
  String.raw`\b(?:sqlplus|sqlcl|sqlldr|(?:exp|imp)dp|rman|dgmgrl)(?: -\w{1,10}| target){0,4} (?:userid=)?["']?`,
  String.raw`jdbc:oracle:\w{1,8}:`,
  String.raw`\b(?:conn(?:ect)?|sql|exp|imp) (?=\w{1,60}/[^\s@/]{1,100}@[\w.:/-]{1,200}(?:;| as | ?$))`,
].join('|')

const COMMANDS = [
  ...OPTIONS.map(([command, option]) => String.raw`\b(?:${command})${ARGUMENTS}${option}`),
  'sshpass -p ?|ConvertTo-SecureString (?:-String )?|\\brequirepass (?=\\S{1,80}$)',
  `(?:IDENTIFIED (?:WITH \\w{1,40} )?BY|identified by|PASSWORD|with password) (?=')`,
  String.raw`pass\w{0,6}-command[ =]["']echo `,
  String.raw`(?:${CALLS})\(?["'][^"'\n]{1,80}["'], ?(?=["'])`,
  String.raw`(?:${CALLS})\(?(?!${NO_USER})[\w$.]{1,40}, ?(?=["'](?!/|(?:${ROLE}|${SIGN_IN_BY})["']))`,
  String.raw`(?:${HASHES})\(b?(?=["'])`,
  String.raw`\bmachine \S{1,80}\s{1,8}login \S{1,80}\s{1,8}password `,
].join('|')

/** Each of `COMMANDS` has an option, a quote or one of these words. */
const IN_A_COMMAND = / -|[ (=,]b?["']|ConvertTo|requirepass|password|freerdp|signtool/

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
    cue: /net use|mc alias|rabbitmqctl|pass[wp]|> auth |secret |IDENTIFIED BY/i,
    pattern: valueAfter(`(?:${BY_POSITION})${LAST}`, 'gm'),
    isSecret: isGiven,
  },
  {
    cue: /\w\/\S/,
    pattern: new RegExp(
      String.raw`(?:${ORACLE_LOGIN})\w{1,60}/(?:\\?")?([^\s@"'\\/\x60]{1,100})`,
      'gim',
    ),
    isSecret: isGiven,
  },
  {
    // In any command, `-p` straight after a user is a password, unless it is a port or a path.
    cue: / -p /i,
    pattern: valueAfter(String.raw` (?:-u|--user(?:name)?) \S{1,80} -p `),
    isSecret: (value) => isOpaque(value) && !/^[\d.:-]+(?:\/\w+)?$|^\//.test(value),
  },
  // A line of `.pgpass`
  {
    pattern: /^[\w.*-]{1,100}:(?:\d{4,5}|\*):[a-z_*][\w-]{0,60}:[\w-]{1,60}:(\S{1,200})$/gm,
    isSecret: isGiven,
  },
  {
    pattern:
      /\b(?:log ?in|sign in|credentials|creds)\b[^\n/]{1,60}(?: \/ |\w[/:])(\S{6,80})(?<![.,])/gi,
    isSecret: isChosen,
  },
  {
    pattern: /(?: \/ |\w[/:])(\S{6,80})(?= to (?:log ?in|sign in)\b)/g,
    isSecret: isChosen,
    cue: / to (?:log|sign)/,
  },
]
