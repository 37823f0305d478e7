import { readFileSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { main } from '../../adapters/terminal/main.ts'
import { capture, NOW } from '../agent-cli/records.ts'
import { scratch } from '../agent-cli/scratch.ts'

const LIMIT = 'Usage limit reached. Try again at 5:44 PM.'
const ROLLOUT = readFileSync(capture('codex/limit-5h'), 'utf8')
const PACKED = `${capture('codex-limit-5h')}.zst`

const run = async (args: string[], stdin: string | Buffer = '', env = {}) => {
  const out: string[] = []
  const err: string[] = []
  const code = await main(args, {
    clock: { now: () => NOW, zone: () => 'Europe/Warsaw', after: () => () => {} },
    env,
    stdin: () => Readable.from([Buffer.from(stdin)]),
    print: (text) => out.push(text),
    warn: (text) => err.push(text),
    bold: (text) => text,
  })
  return { code, out: out.join('\n'), err: err.join('\n') }
}

const resetOf = async (args: string[], stdin: string | Buffer = '', env = {}) => {
  const { out } = await run(['explain', '--json', ...args], stdin, env)
  return new Date(JSON.parse(out).stop.reset.at).toISOString()
}

const fileWith = (content: string | Buffer) => path.join(scratch({ file: content }), 'file')

test('a limit is explained in local time', async () => {
  const { code, out } = await run(['explain', capture('claude/limit-5h')])
  expect(code).toBe(0)
  expect(out.split('\n')).toEqual([
    'Stopped: a usage or rate limit was reached',
    '  Read as  a Claude Code session',
    '  Ended    15:43 (6m 17s ago), Europe/Warsaw time',
    "  Message  You've hit your 5-hour limit · resets 5:50pm (Europe/Warsaw)",
    '  Window   5-hour',
    '  Resets   17:50 (in 2h), from the provider',
    '  Next     continue after the reset, or give the output of `turnkeeper brief` to another agent',
  ])
})

test('a CLI that is waiting by itself is left alone', async () => {
  const file = capture('claude/limit-watchdog-waiting')
  const { out } = await run(['explain', file])
  expect(out).toContain('Claude Code is itself waiting to retry at 17:50')
  expect(out).not.toMatch(/resume/i)
  expect(JSON.parse((await run(['explain', file, '--json'])).out).retryAt).toBe(1798908600_001)
})

test('a torn record is skipped, but not silently', async () => {
  const { out } = await run(['explain'], ROLLOUT.slice(0, -20))
  expect(out).toMatch(/^Cut off[^]*skipped 1 torn/)
})

test('--json prints the ending and nothing else', async () => {
  const expected = { code: 0, out: '{"kind":"finished"}', err: '' }
  expect(await run(['explain', '--json', capture('codex/normal')])).toEqual(expected)
})

test.for<[string[], string]>([
  [[], '2027-01-02T16:44'],
  [['-', '--zone', 'America/New_York'], '2027-01-02T22:44'],
  [['--at', '2027-01-05T20:00'], '2027-01-06T16:44'],
  [['--at', '2027-01-05 12:00+05:00'], '2027-01-05T16:44'],
  [['--at', '1799150400'], '2027-01-05T16:44'],
  [['--at', '1799150400000'], '2027-01-05T16:44'],
])('pasted text is anchored by %j', async ([args, expected]) => {
  expect(await resetOf(args, LIMIT)).toContain(expected)
})

test('saved text is anchored on when it was saved', async () => {
  const file = fileWith(LIMIT)
  utimesSync(file, 0, new Date('2026-12-24T12:00Z'))
  expect(await resetOf([file])).toContain('2026-12-24T16:44')
})

test('a transcript reads the same piped, saved on Windows, or named by its id', async () => {
  const id = '01a2d6db-f3c8-7d21-bbac-a3d12f5d8c82'
  const CODEX_HOME = scratch({ [`sessions/rollout-1-${id}.jsonl`]: ROLLOUT })
  const expected = '2027-01-02T16:44:27.000Z'
  expect(await resetOf(['-'], ROLLOUT)).toBe(expected)
  expect(await resetOf([fileWith(`\ufeff${ROLLOUT.replaceAll('\n', '\r\n')}`)])).toBe(expected)
  expect(await resetOf([id], '', { CODEX_HOME, HOME: CODEX_HOME })).toBe(expected)
})

test.for([
  ['{"type":"error","error":{"type":"overloaded_error"}}', 'Stopped: the provider'],
  ['The wombat is sad', 'Stopped: an error'],
] as const)('%s is taken as a pasted error', async ([text, headline]) => {
  expect(await run(['explain'], text)).toMatchObject({
    code: 0,
    out: expect.stringContaining(headline),
  })
})

test.for([
  ['429 insufficient balance', /Next +add credit and tell it to continue, or give the output/],
  ['401 invalid api key', /Next +log in again or replace the key, and tell it to continue$/m],
  ['prompt is too long', /Next +compact the conversation, or start a new one$/m],
] as const)('where waiting will not mend %s, it says what will', async ([text, next]) => {
  expect((await run(['explain'], text)).out).toMatch(next)
})

test.for([ROLLOUT, LIMIT])('UTF-16 reads the same from a file and a pipe: %#', async (text) => {
  const little = Buffer.from(`\ufeff${text}\n`.replaceAll('\n', '\r\n'), 'utf16le')
  const at = ['--at', '2027-01-02T15:44']
  for (const bytes of [little, Buffer.from(little).swap16()]) {
    expect(await resetOf([...at, fileWith(bytes)])).toContain('2027-01-02T16:44')
    expect(await resetOf(at, bytes)).toContain('2027-01-02T16:44')
  }
})

test('a compressed rollout reads the same named, piped, or by its id', async () => {
  const id = '01a2d6db-f3c8-7d21-bbac-a3d12f5d8c82'
  const bytes = readFileSync(PACKED)
  const CODEX_HOME = scratch({ [`sessions/rollout-1-${id}.jsonl.zst`]: bytes })
  for (const source of [PACKED, '-', id, id.toUpperCase()])
    expect(await resetOf([source], bytes, { CODEX_HOME, HOME: CODEX_HOME })).toBe(
      '2027-01-02T16:44:27.000Z',
    )
})

test('a wait that the user cancelled in Claude Code is not taken up', async () => {
  const { out } = await run(['explain', capture('claude/interactive-wait-cancelled')])
  expect(out).toMatch(/^Stopped: a usage[^]*Waiting +no, as the automatic continue was/)
})

test.for([
  '[{"role":"user","message":"Why 401?"},{"role":"assistant","message":"Invalid API key."}]',
  '{"messages":[{"type":"user","content":"Log in"},{"type":"gemini","content":"Unauthorized"}]}',
  'User: I get "Invalid API key"\nAssistant: Please run /login.',
  'You said:\r\nWhat is 401 Unauthorized?\r\nChatGPT said:\r\nAuthentication failed.',
  '[10:01 AM] User: Why 401?\n[10:02 AM] Assistant: Invalid API key.',
  '2027-01-02T10:01:00Z user: Why 401?\n2027-01-02T10:01:09Z assistant: Invalid API key.',
  '**User (10:01)**\nWhy 401?\n**Claude (10:02)**\nInvalid API key.',
  '<user>Why 401?</user>\n<assistant>Invalid API key.</assistant>',
  'role,content\nuser,Why 401?\nassistant,Invalid API key.',
  'Q: Why 401?\nA: Invalid API key.',
])("another tool's chat is refused: %s", async (chat) => {
  for (const source of [fileWith(chat), '-'])
    expect((await run(['explain', source], chat)).err).toContain('is a chat')
})

test.for([
  '{"error":"Rate limit exceeded","sent":[{"role":"user"},{"role":"assistant"}]}',
  '10:01 user=bob model=large\n10:02 Rate limit exceeded',
])('an error that names speakers is still an error: %s', async (text) => {
  expect((await run(['explain', fileWith(text)])).out).toMatch(/^Stopped: a usage/)
})

const KEY = `sk-ant-api03-${'Zq8x'.repeat(20)}`

test.for<[string[], string]>([
  [[], `401 Incorrect API key provided: ${KEY}`],
  [[], `${'word '.repeat(26)}${KEY} ${'word '.repeat(60)}`],
  [[], `Invalid key ${KEY.replace('api03-', '\x1b[1mapi03-')}`],
  [['--json'], `You've hit your usage limit for ${KEY}. Try again later.`],
  [[`Invalid key ${KEY}`], ''],
  [['--at', KEY], ''],
  [['--zone', KEY], ''],
])('no part of a key is printed: %#', async ([args, stdin]) => {
  const { out, err } = await run(['explain', ...args], stdin)
  expect(out + err).not.toBe('')
  expect(out + err).not.toContain('Zq8x')
})

test('foreign text puts no escapes on the terminal', async () => {
  const escapes = '\x1b[31m\x1b]0;title\x07\x9b2J\u202e\r'
  const { out } = await run(['explain'], `Rate limit ${escapes} exceeded`)
  const { err } = await run(['explain', `missing${escapes}`])
  expect(out).toMatch(/Message +Rate limit .*exceeded/)
  expect(err).toContain('no such file')
  expect(out.replaceAll('\n', '') + err).not.toMatch(/[\p{Cc}\p{Cf}]/u)
})

test.for<[string, string | Buffer, string]>([
  ['blank', ' \n', 'is empty'],
  ['binary', Buffer.from([0x1f, 0x8b, 0, 0xff]), 'is binary'],
  ['UTF-16', Buffer.from(ROLLOUT, 'utf16le'), 'no byte order mark'],
  ['torn Zstandard', readFileSync(PACKED).subarray(0, 200), 'cannot be decompressed'],
  ['list of notes', '[{"note":{"message":"Invalid API key"}}]', 'is neither'],
  ['TypeScript', "export const MESSAGE = 'Rate limit reached'\n", 'is neither'],
  ['Python', 'def check(n):\n    raise Busy("Rate limit reached")\n', 'is neither'],
  ['a script', '#!/bin/sh\necho Rate limit reached\n', 'is neither'],
  ['Markdown', '# Limits\n\nYour usage limit resets daily.', 'is neither'],
  ['manifest', '{ "keywords": ["rate-limit"] }', 'is neither'],
  ['prose', 'Buy milk.', 'is neither'],
  ['huge', 'rate limit\n'.repeat(200_000), 'too long for an error'],
  ['foreign', '{"error":"rate limit"}\n{"text":"Done."}\n', 'no turn'],
  ['reformatted', JSON.stringify({ sessionId: 'a', text: LIMIT }, null, 2), 'no turn'],
])('a %s file gets one line', async ([, content, cause]) => {
  const file = fileWith(content)
  expect(await run(['explain', file])).toEqual({
    code: 1,
    out: '',
    err: expect.stringMatching(`^turnkeeper: .*file: .*${cause}.*$`),
  })
})

test('a folder gets one line', async () => {
  const folder = scratch()
  expect((await run(['explain', folder])).err).toBe(
    `turnkeeper: ${folder}: is a folder, not a file`,
  )
})

test.for<[string[], string]>([
  [['constructor'], 'unknown command'],
  [['explain', '--jsno'], "'--jsno'"],
  [['explain', 'a', 'b'], 'one file'],
  [['explain', '--zone', 'Mars/Base'], 'IANA'],
  [['explain', '--zone', 'BST'], 'IANA'],
  [['explain', '--at', '01/02/2027'], '--at takes'],
  [['explain', '--at', '2027-02-30T12:00'], '--at takes'],
])('%j is misuse', async ([args, cause]) => {
  expect(await run(args)).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) })
})

test('help lists the commands, and each has its own', async () => {
  expect((await run(['--help'])).out).toMatch(/^ {2}explain +Say/m)
  expect((await run(['explain', 'file', '-h'])).out).toContain('--zone ZONE')
})
