// Whether redaction outgrows its input, and what it costs on a short notice.
import { redact } from '../../dist/bundled/core.js'
import { medians, report } from './measure.js'

const PROSE = 'The token check in src/auth.ts now passes, see https://example.com/pull/12.\n'
const NOTICE = 'Stopped on the weekly limit. Resuming on Thu at 21:38, in 2 days.'

// Each of these, repeated, begins a pattern over and over, or completes one.
const AWKWARD = [
  ...['a', ' ', '\n', '1', 'aB3', 'sk-', 'eyJaaaaaaaa-', 'a://b:', 'key', 'token=', 'key="'],
  ...['password for ', 'bearer a', 'curl ', 'Cookie: a=', 'login ', 'aB3dE6gH9aB3d\n'],
  ...['password" { ', '://api/v1', 'smbclient -U ', '#define PASS ', 'password is a.'],
  ...[
    'echo a:',
    'echo a|',
    'passphrase "a ',
    'passphrase: a ',
    'sqlplus a',
    '密码是',
    'Passwort für ',
  ],
  ...['password:', 'password" send ', 'sudo -S ', 'su <<', '= "a|', 'password.', 'Enter password '],
  ...['pin:,', 'ACredential(', `.${'aB3dE6gH9'.repeat(3)}`],
  `-----BEGIN PRIVATE ${'KEY'}-----`,
]

// Processor time, as a run of seconds meets more of a busy machine's load than a short one.
const redacting = (text) => () => {
  const start = process.cpuUsage()
  redact(text)
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

const growth = (unit, rounds) => {
  const [small, large] = [1e6, 1e7].map((size) => unit.repeat(Math.ceil(size / unit.length)))
  return medians({ small: redacting(small), large: redacting(large) }, rounds)
}

const prose = await growth(PROSE, 3)
report('10 MB / 1 MB of prose', prose.large, prose.small)

const costs = await medians(
  Object.fromEntries(AWKWARD.map((unit) => [unit, redacting(unit.repeat(1e5 / unit.length))])),
  3,
)
const [slowest] = AWKWARD.toSorted((a, b) => costs[b] - costs[a])
const awkward = await growth(slowest, 3)
report(
  `10 MB / 1 MB of the slowest of ${AWKWARD.length} awkward texts`,
  awkward.large,
  awkward.small,
)

const thousand = (job) => () => Array.from({ length: 1000 }, job)
const { notices, copies } = await medians({
  notices: thousand(() => redact(NOTICE)),
  copies: thousand(() => JSON.parse(JSON.stringify({ text: NOTICE }))),
})
report('1,000 notices / their JSON round trip', notices, copies)
