import { expect, test } from 'vitest'
import { redact } from '../../core/index.ts'

// Made up here, in parts, so that no scanner takes this file for a leak.
const run = (length, alphabet = 'aB3dE6gH9') => alphabet.repeat(length).slice(0, length)
const hex = (length) => run(length, '0a1b2c3d4e5f')
const UUID = '123e4567-e89b-12d3-a456-426614174000'

test.each([
  ...['sk-ant-api03-', 'sk-ant-oat01-', 'sk-proj-', 'sk-or-v1-', 'sk-', 'sk_live_', 'whsec_'],
  ...['ghp_', 'github_pat_', 'glpat-', 'xoxb-12-34-', 'AIza', 'ya29.', 'GOCSPX-', 'npm_', 'hf_'],
  ...['gsk_', 'xai-', 'pplx-', 'pypi-AgE', 'dop_v1_', 'SG.', 'dckr_pat_', 'hvs.', 'csk-', 'r8_'],
])('hides a key that begins %s', (prefix) => {
  expect(redact(`Use ${prefix}${run(36)}_x-Y.`)).toBe('Use [redacted].')
})

test.each([
  ['', `AKIA${run(16, 'Q7W')}`, ' is the id'],
  ['', `eyJ${run(20)}.eyJ${run(30)}.${run(40)}`, '.'],
  ['api.telegram.org/bot', `123456789:AA${run(33)}`, '/getMe'],
  ['', `${hex(32)}.${run(16)}`, ''],
  ['', `-----BEGIN RSA PRIVATE ${'KEY'}-----\n${run(64)}\n-----END RSA PRIVATE KEY-----`, '\nok'],
  ['cut: ', `-----BEGIN OPENSSH PRIVATE ${'KEY'}-----\n${run(64)}`, ''],
  ['postgres://app:', 'p@ss:word', '@db.example/app'],
  ['redis://:', 'hunter', '@cache'],
  ['https://hooks.slack.com/services/', `T0/B0/${run(24)}`, ''],
  ['https://x.example/a?sv=1&sig=', `${run(30)}%3D`, '&sp=r'],
  ['-H "Authorization: Basic ', 'dXNlcjpwdw==', '"'],
  ['Bearer ', run(24), ''],
  ['Cookie: ', 'sid=abc; theme=dark', '\nHost: x'],
  ['curl -s -u admin:', 'hunter', ' localhost'],
  ['deploy --token ', run(12), ' now'],
  ['export AWS_SECRET_ACCESS_KEY=', `${run(20)}/${run(19)}`, ''],
  ['DB_PASSWORD=', 'hunter', '\nPORT=1'],
  ['my password is ', 'hunter2!', ' by the way'],
  ['{"apiKey": "', 'two words', '"}'],
  ['x-api-key: ', hex(32), ''],
  ['AccountKey=', `${run(60)}==`, ';Suffix=core'],
  ['//registry.example/:_authToken=', hex(36), ''],
  ['the API key is ', run(32), ''],
  ['**Password:** ', 'Hunter2secret', ''],
  ['- **API key**: ', run(20), ''],
  ['**Token:** ', run(20), ''],
  ['const apiKey: string = "', 'two words', '"'],
  ['password: str = "', 'hunter', '"'],
  ['os.environ["API_KEY"] = "', 'two words', '"'],
  ['aws configure set aws_secret_access_key ', run(40), ''],
  ['<dbPassword>', 'hunter', '</dbPassword>'],
  ['Uid=app;Pwd=', 'hunter', ''],
  ['mysql -u root -p', 'hunter', ' app'],
  ['the wifi password is ', 'correcthorsebatterystaple', ', all one word'],
  ['My password is ', 'Swordfish', '.'],
  ['I changed the password to "', 'marmot', '" today'],
  ['#define WIFI_PASSWORD "', 'marmot', '"'],
  ['#define OTA_PASS    "', 'marmot', '"'],
  ['ENV DB_PASSWORD ', 'marmot', ''],
  ['DB_PASSWORD=', 'blue.river.stone', ''],
  ['password: ', 'Blue.River7', ''],
  ['{"password": "', 'pa55.word', '"}'],
  ['the password is ', 'blue.river.stone', '.'],
  ['CLIENT_SECRET\n', 'Hunter2!x', ''],
  ['JWT_SECRET:\n  ', 'hunter2go', '\nPORT: 1'],
  ['variable "db_password" {\n  type    = string\n  default = "', 'marmot', '"\n}'],
  ['add_argument("--password", default="', 'marmot', '")'],
  ['smbclient //nas/share -U alice%', 'marmot', ' -c ls'],
  ["rpcclient --user='CORP/alice%", 'marmot', "' dc1"],
  ['https://mainnet.example/v3/', hex(32), ''],
  ['https://rates.example/v6/', hex(24), '/latest/USD'],
  ['wss://rpc.example/', hex(40), '/'],
  ['the token is ', hex(40), ''],
  ['app_session=', run(32), ''],
  ['API_KEY=', UUID, ''],
])('hides the secret in %s…', (before, secret, after) => {
  expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`)
})

test.each([
  `Commit ${hex(40)} fixes ${UUID}.`,
  'The task-runner-configuration-overview uses sk-learn and npm_config_registry_mirror.',
  'max_tokens: 32000, and the token is expired. The password is wrong.',
  'password: string; apiKey = process.env.API_KEY_2; token: ${TOKEN_V2}',
  'See http://localhost:3000/users/@me and git@example.com:team/app.git',
  'Send a bearer token in the header.',
  '{ PWD: folder, pass: clock.advance, "@inquirer/password": "^5.3.2" }',
  '![Password prompt](https://x.example/a1.svg) Pass in any [option](https://x.example/v2#a)',
  `Resume session ${UUID} with: pi --session ${UUID}`,
  `{"session": "${UUID}"}`,
  `opencode run --session ses_${run(26)}`,
  `* fix-auth ${hex(40)} Retry once`,
  `token-refresh ${hex(40)}`,
  `The token fix is in commit ${hex(40)}`,
  'PASSWORD_RESET_TIMEOUT=3600\nPASSWORD_LOCKOUT_WINDOW=900000\nSECRET_ROTATION=1440m',
  'DB_PASSWORD=\nPORT=3000\nJWT_SECRET=\nHOST=db1',
  'new Client({ apiKey: "test", password: "fake" })',
  'Move the password to 1Password. The password is in Bitwarden.',
  'The password is incorrect, the password was encrypted and a password is mandatory.',
  'password: form.value, password=args.pw, password = settings.db.main',
  `node_modules/.pnpm/vite@5.4.2_${run(26, 'k3xq7zt2m')}/node_modules/vite/index.js`,
  'node_modules/.pnpm/@inquirer+password@4.0.1/node_modules/x',
  'const CHARS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"',
  'digits = "0123456789abcdefghijklmnopqrstuvwxyz"',
  'variable "password_length" {\n  default = "1024"\n}',
  `https://api.example/v1/orders/${hex(24)} and https://git.example/a/b/commit/${hex(40)}`,
])('leaves alone: %s', (text) => {
  expect(redact(text)).toBe(text)
})

test('a second pass changes nothing', () => {
  const once = redact(`TOKEN=ghp_${run(36)} password: "a b c" https://u:pw@h`)
  expect(redact(once)).toBe(once)
})
