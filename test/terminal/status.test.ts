import { createServer } from 'node:http'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import path from 'node:path'
import { text as bodyOf } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { summaryFormat } from '../../core/index.ts'
import { processIdentity, sharedFolder, systemClock } from '../../adapters/node/index.ts'
import { createQuota } from '../../ports/public.ts'
import { capture } from '../agent-cli/records.ts'
import { BIN, invoke, start } from './invoke.ts'
import { userWith } from './stand-in.ts'

const id = (start: string) => `${start.padEnd(8, '0')}-0000-4000-8000-000000000000`
const claude = (start: string) => `.claude/projects/-app/${id(start)}.jsonl`
const text = (name: string) => fs.readFileSync(capture(name), 'utf8')
const chat = (request: string, reply: string, cwd = '/app') =>
  [
    { type: 'user', cwd, message: { content: request } },
    {
      type: 'assistant',
      message: { content: [{ type: 'text', text: reply }], stop_reason: 'end_turn' },
    },
  ]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('')

const listed = async (user, ...args) =>
  JSON.parse((await invoke(user, ['status', '--json', ...args])).out)
const states = async (user, ...args) =>
  (await listed(user, ...args)).map(
    (agent) => `${agent.id.slice(0, 2)} ${agent.host} ${agent.state}`,
  )

const leave = ({ home }, summary) =>
  sharedFolder(`${home}/.local/state/turnkeeper`).agents.write(
    `${summary.host}-${summary.id}`,
    summaryFormat.write({
      ...{
        cwd: '/app',
        provider: 'p',
        model: 'm',
        account: '',
        task: 'Port',
        detail: '',
        earlier: [],
      },
      ...{ state: 'waiting', resumeAt: 1, at: Date.now(), session: null, owner: null, ...summary },
    }),
  )

/** Runs the command on a terminal of its own, 60 columns wide. */
const onTerminal = ({ env, home }, args: string) =>
  execFileSync(
    'script',
    ['-qec', `stty cols 60; '${process.execPath}' '${BIN}' ${args}`, '/dev/null'],
    {
      env,
      cwd: home,
      encoding: 'utf8',
    },
  )

test("the last day's sessions are listed with nothing installed, what needs the user first", async () => {
  const user = userWith(
    {},
    {
      [claude('aa')]: text('claude/normal'),
      [claude('bb')]: chat('Add pagination to the API', 'It is in. Drop the old table?'),
      [claude('cc')]: text('claude/normal'),
      [`.codex/sessions/2027/01/02/rollout-${id('dd')}.jsonl`]: text('codex/limit-5h'),
    },
  )
  const old = Date.now() / 1000 - 2 * 86_400
  fs.utimesSync(path.join(user.home, claude('cc')), old, old)
  const before = fs.readdirSync(user.home, { recursive: true })

  expect(await states(user)).toEqual([
    'bb claude needs-you',
    'dd codex stopped',
    'aa claude finished',
  ])
  for (const since of ['3 days ago', '2020-01-02'])
    expect(await states(user, '--since', since)).toContain('cc claude finished')
  expect((await listed(user))[1]).toMatchObject({
    cwd: '/home/user/project',
    provider: 'openai',
    model: 'gpt-5.5',
    resumeAt: null,
  })
  expect((await invoke(user, [])).out).toMatch(
    /^bb00 {2}\/app +claude {2}needs you .* Add pagination to the API.* · ".*Drop the old table\?"$/m,
  )
  expect(fs.readdirSync(user.home, { recursive: true })).toEqual(before)
})

test('with nothing to show, it says where it looked', async () => {
  const user = userWith({})
  expect((await invoke(user, [])).out).toContain(`${user.home}/.pi/agent/sessions`)
  expect(await listed(user)).toEqual([])
  expect((await invoke(user, ['status', '--since=soon'])).code).toBe(2)
})

test("a host's summary and its session are one row, and the later of them decides", async () => {
  const user = userWith(
    {},
    { [claude('aa')]: text('claude/limit-5h'), [claude('bb')]: text('claude/normal') },
  )
  await leave(user, { id: 'p1', host: 'paseo', session: id('aa'), owner: processIdentity() })
  await leave(user, { id: id('bb'), host: 'run', at: 1 })
  await leave(user, { id: 'old', host: 'run', at: 1 })
  expect(await states(user)).toEqual(['ol run stranded', 'p1 paseo waiting', 'bb claude finished'])
  expect((await invoke(user, [])).out).toContain('Port · turnkeeper resume old')
  expect((await invoke(user, ['brief', 'p1'])).out).toContain('Fix the login bug.')
})

test('a turn is running while its process lives, in explain too', async () => {
  const user = userWith(
    {},
    { [claude('aa')]: text('claude/sigkill-mid-tool'), '.claude/sessions/1.json': '' },
  )
  const register = (more) =>
    fs.writeFileSync(
      `${user.home}/.claude/sessions/1.json`,
      JSON.stringify({ pid: process.pid, sessionId: id('aa'), ...more }),
    )
  register({ status: 'busy' })
  // A helper that sent the resume has left, and its last word was that the turn had begun.
  await leave(user, { id: id('aa'), host: 'claude', state: 'running', resumeAt: null })
  expect(await states(user)).toEqual(['aa claude running'])
  expect((await invoke(user, ['explain', 'aa'])).out).toMatch(/^Running/)
  expect((await invoke(user, ['resume', 'aa'])).err).toContain('already running')
  fs.rmSync(`${user.home}/.local`, { recursive: true })
  register({ status: 'waiting' })
  expect(await states(user)).toEqual(['aa claude needs-you'])
  register({ status: 'busy', procStart: 'of an earlier process' })
  expect(await states(user)).toEqual(['aa claude stopped'])
})

test('a pi that was killed is not taken for another pi in its folder', async () => {
  const file = `.pi/agent/sessions/app/2027_${id('aa')}.jsonl`
  const user = userWith({}, { [file]: '' })
  const other = spawn('sleep', ['600'], { argv0: 'pi', cwd: user.home })
  onTestFinished(async () => void (other.kill() && (await once(other, 'exit'))))
  const message = { role: 'user', content: 'Port' }
  const records = [
    { type: 'session', id: id('aa'), cwd: user.home },
    { type: 'message', id: '1', parentId: null, timestamp: Date.now() + 60_000, message },
  ]
  fs.writeFileSync(`${user.home}/${file}`, records.map((each) => JSON.stringify(each)).join('\n'))
  expect(await states(user)).toEqual(['aa pi running'])
  await leave(user, { id: id('aa'), host: 'pi', state: 'running', resumeAt: null })
  expect(await states(user)).toEqual(['aa pi stopped'])
})

test('a damaged or huge file costs only its own row', async () => {
  const user = userWith(
    {},
    {
      [claude('aa')]: text('claude/normal'),
      [claude('bb')]: '{"type":"user",\0\xff',
      [claude('cc')]: '',
      [claude('ee')]: '{"type":"file-history-snapshot"}\r\n\n',
      [claude('ff')]: 'garbage\n',
      '.local/state/turnkeeper/agents/x.json': '{',
    },
  )
  fs.truncateSync(path.join(user.home, claude('cc')), 2 ** 33)
  execFileSync('mkfifo', [path.join(user.home, claude('dd'))])
  const { out, err, code } = await invoke(user, ['status', '--json'])
  expect({ code, rows: JSON.parse(out).length }).toEqual({ code: 0, rows: 1 })
  expect(err.trimEnd().split('\n')).toHaveLength(3)
  for (const start of ['bb', 'cc', 'ff']) expect(err).toContain(`${id(start)}.jsonl cannot be read`)
})

test('hostile text stays text, and every line fits the terminal', async () => {
  const hostile = '\x1b]0;x\x07\x9b2J\u202e\n$(id)'
  const user = userWith(
    {},
    { [claude('aa')]: chat(`${'漢字'.repeat(60)}${hostile}`, `Go${hostile}?`, `/${hostile}`) },
  )
  await leave(user, {
    id: `b${hostile}`,
    host: hostile,
    task: hostile,
    state: 'finished',
    resumeAt: null,
  })
  for (const args of [[], ['--json']])
    expect((await invoke(user, args)).out.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  const lines = onTerminal({ ...user, env: { ...user.env, NO_COLOR: '1' } }, '')
    .trimEnd()
    .split('\r\n')
  expect(lines).toHaveLength(2)
  for (const line of lines) expect(line.replace(/[漢字]/g, 'xx').length).toBeLessThanOrEqual(60)
})

test('a task of emoji that are wide only with their selector is cut to fit', async () => {
  const user = userWith({}, {}, { NO_COLOR: '1' })
  await leave(user, { id: 'a', host: 'pi', state: 'finished', task: '❤️'.repeat(25) })
  const line = onTerminal(user, '').trimEnd()
  expect(line).toMatch(/❤️…$/)
  expect(line.replaceAll('❤️', 'xx').length).toBeLessThanOrEqual(60)
})

test('ids that begin alike are shown as far as tells them apart, from old ones too', async () => {
  const user = userWith({}, { [claude('abcdef1')]: text('claude/normal'), [claude('abcdef2')]: '' })
  expect((await invoke(user, [])).out).toMatch(/^abcdef1 /)
})

test('an id is shown past the part that all of its host’s ids share', async () => {
  const user = userWith({}, {})
  await leave(user, { id: 'ses_4f2a91c', host: 'opencode', session: null })
  expect((await invoke(user, [])).out).toMatch(/^ses_4f2a /)
})

test('the windows that a session recorded are drawn until they reset', async () => {
  const later = text('codex/limit-5h').replace(/"resets_at":\d+/g, '"resets_at":4102444800')
  const user = userWith({}, { [`.codex/sessions/rollout-${id('dd')}.jsonl`]: later })
  expect((await invoke(user, [])).out).toMatch(
    /^codex {2}5h █{10} 100% resets Jan 1 2100 00:00 {4}week [█░]{10} /,
  )
})

test('a session that records no windows does not hide those that a host received', async () => {
  const user = userWith({}, { [claude('aa')]: chat('Port the tests', 'Done.') })
  const shared = sharedFolder(`${user.home}/.local/state/turnkeeper`)
  const route = { account: 'me', provider: 'claude', model: 'opus' }
  const windows = [{ minutes: 300, models: '', usedPercent: 93, resetsAt: 4102444800000 }]
  await createQuota({ clock: systemClock, shared }).learn([
    { kind: 'usage', route, at: Date.now() - 60_000, windows, paid: false },
  ])
  expect((await invoke(user, [])).out).toMatch(/^claude {2}5h █{9}░ 93%/)
})

test.each([
  ['pi', 'its session was not found', '.', {}],
  ['run', 'its session was not found', '.', {}],
  ['claude', 'its folder is gone', 'gone', { [claude('aa')]: text('claude/limit-5h') }],
  ['paseo', 'its folder is gone', 'gone', {}],
])('a stranded agent of %s can be cancelled when %s', async (host, loss, folder, files) => {
  const user = userWith({}, files)
  await leave(user, { id: id('aa'), host, cwd: path.join(user.home, folder) })
  const err = expect.stringMatching(new RegExp(`${loss}; turnkeeper cancel aa`))
  expect(await invoke(user, ['resume', 'aa'])).toMatchObject({ code: 1, err })
  expect(await invoke(user, ['cancel', 'aa'])).toMatchObject({ code: 0, err: '' })
  expect(await states(user)).toEqual([`aa ${host} stopped`])
})

test('a wait that its host can still take up is not cancelled behind its back', async () => {
  const user = userWith({}, { [claude('aa')]: text('claude/limit-5h') })
  await leave(user, { id: id('aa'), host: 'claude', cwd: user.home })
  expect((await invoke(user, ['cancel', 'aa'])).err).toContain('cancel it there')
  expect(await states(user)).toEqual(['aa claude stranded'])
})

test('--watch prints each change', async () => {
  const user = userWith({})
  const { seen } = start(user, ['status', '--watch', '--json'])
  await vi.waitFor(() => expect(seen.out).toBe('[]\n'), 60_000)
  await leave(user, { id: 'new', host: 'run' })
  await vi.waitFor(() => expect(seen.out).toMatch(/^\[\]\n\[\{"id":"new".*\n$/), 60_000)
})

test('with no owner, resume opens the session in its folder, on this terminal', async () => {
  const user = userWith({ claude: 'test -t 0 && pwd' }, { 'my app/x': '', [claude('aa')]: '' })
  fs.writeFileSync(path.join(user.home, claude('aa')), chat('Port', 'Done.', `${user.home}/my app`))
  expect((await invoke(user, ['resume', 'aa'])).err).toContain('needs a terminal')
  expect(onTerminal(user, 'resume aa').trim()).toBe(`${user.home}/my app`)
  expect(user.lines('calls')).toEqual([`--resume ${id('aa')}`])
})

test.each([
  [['cancel', 'aa1'], 1, 'has no wait'],
  [['cancel', 'aa'], 1, '2 sessions start with'],
  [['resume', 'zz'], 1, "no agent's id starts with"],
  [['resume'], 2, 'give one id'],
  [['notify'], 2, 'only --test'],
  [['notify', '--test'], 1, 'set notify.command or notify.url'],
])('%j is refused', async (args, code, cause) => {
  const user = userWith(
    {},
    { [claude('aa1')]: text('claude/normal'), [claude('aa2')]: text('claude/normal') },
  )
  expect(await invoke(user, args)).toEqual({ code, out: '', err: expect.stringContaining(cause) })
})

test("a long session's brief has its first request, and its recap still knows the task", async () => {
  const long =
    chat('Migrate auth to signed tokens', 'Begun.') + chat('yes', 'More is done.').repeat(300)
  const user = userWith({}, { long })
  expect((await invoke(user, ['brief', 'long'])).out).toMatch(
    /first request\nMigrate auth[^]*cat .*long/,
  )
  expect((await invoke(user, ['recap', '--with=local', 'long'])).out).toContain('Migrate auth')
})

test('a first request is found behind a long preamble', async () => {
  const preamble = `${JSON.stringify({ type: 'attachment', text: 'x'.repeat(100_000) })}\n`
  const long = preamble + chat('Migrate auth', 'Begun.') + chat('yes', 'More is done.').repeat(300)
  expect((await invoke(userWith({}, { long }), ['brief', 'long'])).out).toMatch(
    /first request\nMigrate/,
  )
})

test('notify --test reaches both receivers, and reports one that fails', async () => {
  const bodies = []
  const server = createServer(async (request, response) =>
    response.writeHead(bodies.push(await bodyOf(request)) === 1 ? 200 : 500).end(),
  ).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const notify = { command: ['tell'], url: `http://127.0.0.1:${server.address().port}` }
  const user = userWith(
    { tell: 'cat > "$HOME/told"' },
    { '.config/turnkeeper/settings.json': JSON.stringify({ notify }) },
  )
  expect(await invoke(user, ['notify', '--test'])).toMatchObject({ code: 0, err: '' })
  expect(JSON.parse(user.lines('told')[0])).toEqual({
    event: 'test',
    agent: '',
    message: bodies[0],
  })
  expect(await invoke(user, ['notify', '--test'])).toMatchObject({
    code: 1,
    err: expect.stringContaining('status 500'),
  })
})

test('a job that has moved to another command is one row, and its id finds it', async () => {
  const user = userWith(
    {},
    {
      [`.codex/sessions/2027/01/02/rollout-${id('dd')}.jsonl`]: text('codex/limit-5h'),
      [claude('aa')]: text('claude/normal'),
    },
  )
  const job = { id: id('dd'), host: 'run', session: id('aa'), earlier: [id('dd')] }
  await leave(user, { ...job, owner: processIdentity(), state: 'running', resumeAt: null })
  expect(await states(user)).toEqual(['dd run running'])
  expect((await invoke(user, ['resume', 'dd'])).err).toMatch(/run.* is already running/)
})
