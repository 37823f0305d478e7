import { expect, test } from 'vitest'
import { redact } from '../../core/index.ts'

// Made up here, in parts, so that no scanner takes this file for a leak.
const run = (length, alphabet = 'aB3dE6gH9') => alphabet.repeat(length).slice(0, length)
const hex = (length) => run(length, '0a1b2c3d4e5f')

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
])('hides the secret in %s…', (before, secret, after) => {
  expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`)
})

test.each([
  `Commit ${hex(40)} fixes 123e4567-e89b-12d3-a456-426614174000.`,
  'The task-runner-configuration-overview uses sk-learn and npm_config_registry_mirror.',
  'max_tokens: 32000, and the token is expired. The password is wrong.',
  'password: string; apiKey = process.env.API_KEY_2; token: ${TOKEN_V2}',
  'See http://localhost:3000/users/@me and git@example.com:team/app.git',
  'Send a bearer token in the header.',
])('leaves alone: %s', (text) => {
  expect(redact(text)).toBe(text)
})

test('a second pass changes nothing', () => {
  const once = redact(`TOKEN=ghp_${run(36)} password: "a b c" https://u:pw@h`)
  expect(redact(once)).toBe(once)
})
