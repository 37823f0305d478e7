import { execFile } from 'node:child_process'
import { existsSync, readFileSync, renameSync } from 'node:fs'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { invoke, start } from '../../terminal/invoke.ts'
import { isAlive } from '../../terminal/stand-in.ts'
import { sandbox } from './support/ask.ts'
import {
  inTurn,
  limited,
  outOfCredit,
  planSpent,
  runs,
  says,
  throttled,
} from './support/provider.js'

const PROMPT = 'Fix the login bug.'
const DONE = 'The work is done.'

const linesOf = (out) =>
  out
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
const isText = (out) => expect(out.trim()).toBe(DONE)
const isResult = (out) => expect(JSON.parse(out)).toMatchObject({ is_error: false, result: DONE })
const isEvents = (out) => expect(JSON.stringify(linesOf(out))).toContain(DONE)

const opencode = (...flags) => ({
  argv: ['opencode', 'run', ...flags, '-m', 'anthropic/claude-sonnet-4-5', '--auto'],
  model: 'claude-sonnet-4-5',
  formats: [
    ['--format=default', isText],
    ['--format=json', isEvents],
  ],
  limit: planSpent,
})

/** None of the models is its CLI's default, so a resume that forgot the flag would show. */
const RUNS = {
  claude: {
    argv: ['claude', '-p', '--allowedTools', 'Bash', 'Read', '--model', 'claude-haiku-4-5'],
    model: 'claude-haiku-4-5',
    formats: [
      ['--output-format=text', isText],
      ['--output-format=json', isResult],
      ['--output-format=stream-json --verbose', isEvents],
    ],
    limit: limited,
  },
  codex: {
    argv: ['codex', 'exec', '--skip-git-repo-check', '-m', 'gpt-5.5', '-s', 'danger-full-access'],
    model: 'gpt-5.5',
    formats: [
      ['--color=always', isText],
      ['--json', isEvents],
    ],
    limit: limited,
  },
  opencode1: opencode(),
  opencode2: opencode('--standalone'),
}

/** Claude Code knows of plan limits only under a subscription. */
async function subscriber(name) {
  const box = await sandbox(name)
  const claudeAiOauth = {
    accessToken: 'sk-ant-oat01-dummy',
    expiresAt: Date.now() + 86_400_000,
    scopes: ['user:inference'],
    subscriptionType: 'pro',
  }
  if (name === 'claude')
    box.write({
      '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: box.url } }),
      '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }),
    })
  return box
}

/** Requests without tools only make up a title. */
const turnsIn = (box) => box.provider.requests.filter(({ tools }) => tools.length > 0)

const script = (box, reply) => {
  box.provider.reply = (response, request) =>
    (request.tools.length > 0 ? reply : says('Title'))(response, request)
}

describe.each(Object.entries(RUNS))('%s', (name, { argv, model, formats, limit }) => {
  test.each(formats)('finishes across a limit with %s', async (format, check) => {
    const box = await subscriber(name)
    let resetsAt, resumedAt
    const afterReset = (response, request) => {
      resetsAt ??= Date.now() + 4000
      if (!request.text.includes('resuming after')) return limit(resetsAt)(response, request)
      resumedAt ??= Date.now()
      return worksOn(response, request)
    }
    const worksOn = inTurn(runs('echo second-$((1+1)) | tee proof'), says(DONE))
    script(box, inTurn(runs('echo first-$((1+0))'), afterReset))

    // Each CLI gets its prompt both ways.
    const [words, input] = check === isText ? [[PROMPT], ''] : [[], PROMPT]
    const args = ['run', '--', ...argv, ...format.split(' '), ...words]
    const { out, err, code } = await invoke(box, args, input)

    expect(err).toMatch(/turnkeeper: Stopped: a usage[^]*turnkeeper: ▶ resumed/)
    expect(code).toBe(0)
    check(out)
    expect(resumedAt).toBeGreaterThanOrEqual(resetsAt)
    const last = turnsIn(box).at(-1)
    expect(last.text.split(PROMPT)).toHaveLength(2)
    expect(last.text).toMatch(/first-1[^]*resuming after[^]*second-2/)
    expect([...new Set(turnsIn(box).map(({ json }) => json.model))]).toEqual([model])
    expect(readFileSync(`${box.home}/proof`, 'utf8')).toBe('second-2\n')
  })

  test('exits at once when the credit is gone', async () => {
    const box = await sandbox(name)
    script(box, outOfCredit())
    const { err, code } = await invoke(box, ['run', '--', ...argv, PROMPT])
    expect({ err, code }).toEqual({
      err: expect.stringContaining('Stopped: the account needs credit'),
      code: 1,
    })
  })

  test('leaves nothing running after SIGKILL to its process group', async () => {
    const box = await subscriber(name)
    script(box, inTurn(runs('touch started; sleep 600'), says(DONE)))
    const { child } = start(box, ['run', '--', ...argv, PROMPT])
    await vi.waitFor(() => expect(existsSync(`${box.home}/started`)).toBe(true), 120_000)
    process.kill(-child.pid, 'SIGKILL')
    await vi.waitFor(() => expect(box.processes()).toEqual([]), 30_000)
    expect(turnsIn(box)).toHaveLength(1)
  })

  test('leaves nothing running after a signal, and prints a command that resumes', async () => {
    const box = await subscriber(name)
    script(box, inTurn(runs('touch started; sleep 600'), says(DONE)))
    const { child, done } = start(box, ['run', '--', ...argv, PROMPT])
    await vi.waitFor(() => expect(existsSync(`${box.home}/started`)).toBe(true), 120_000)
    child.kill('SIGINT')
    const { err, code } = await done
    expect(code).toBe(130)
    await vi.waitFor(() => expect(box.processes()).toEqual([]), 10_000)

    const [, command] = /to resume: (.*)/.exec(err)
    const options = { env: { ...box.env, PWD: box.home }, cwd: box.home }
    isText((await promisify(execFile)('bash', ['--norc', '-c', command], options)).stdout)
    expect(turnsIn(box).at(-1).text).toContain(PROMPT)
  })
})

test("Claude Code's own wait is left to run its course", async () => {
  const box = await subscriber('claude')
  box.env.CLAUDE_CODE_RETRY_WATCHDOG = '1'
  script(box, inTurn(limited(Date.now() + 6000), says(DONE)))
  const result = await invoke(box, ['run', '--', ...RUNS.claude.argv, PROMPT])
  expect(result).toEqual({ code: 0, out: `${DONE}\n`, err: expect.not.stringContaining('turnk') })
  expect(turnsIn(box)).toHaveLength(2)
})

test.each([
  ['claude', [], limited(Date.now() + 9e6)],
  ['opencode1', [], throttled(9000)],
  ['opencode1', ['--format=json'], throttled(9000)],
  ['opencode2', [], throttled(9000)],
])('--max-wait ends a wait that %s %j keeps by itself', async (name, format, reply) => {
  const box = await subscriber(name)
  box.env.CLAUDE_CODE_RETRY_WATCHDOG = '1'
  script(box, reply)
  const args = ['run', '--max-wait=10s', '--', ...RUNS[name].argv, ...format, PROMPT]
  const { err, code } = await invoke(box, args)
  expect(err).toMatch(/Stopped: a usage[^]*waiting by itself[^]*--max-wait[^]*to resume:/)
  expect(code).toBe(75)
  expect(turnsIn(box)).toHaveLength(1)
  await vi.waitFor(() => expect(box.processes()).toEqual([]), 30_000)
})

test.each([
  ['an option', ['--max-turns', '4'], {}],
  ['the environment', [], { CLAUDE_CODE_MAX_TURNS: '4' }],
  ['the settings', ['--settings', '{"env":{"CLAUDE_CODE_MAX_TURNS":"4"}}'], {}],
])('a bound on turns in %s holds across resumes', async (_, options, env) => {
  const box = await subscriber('claude')
  Object.assign(box.env, env)
  const limit = (response, request) => limited(Date.now() + 2000)(response, request)
  script(box, inTurn(runs('true'), limit, runs('true'), limit, runs('true')))
  const { code } = await invoke(box, ['run', '--', ...RUNS.claude.argv, ...options, PROMPT])
  expect(code).toBe(1)
  expect(turnsIn(box)).toHaveLength(4 + 2)
})

test('a reset that OpenCode 2.x got in a header is known', async () => {
  const box = await sandbox('opencode2')
  script(box, limited(Date.now() + 3 * 86_400_000))
  const { err, code } = await invoke(box, ['run', '--', ...RUNS.opencode2.argv, PROMPT])
  expect({ err, code }).toEqual({ err: expect.stringContaining('would take over 6h'), code: 75 })
})

test.each(['opencode1', 'opencode2'])('a bound on steps in %s is not renewed', async (name) => {
  const box = await sandbox(name)
  box.write({ '.config/opencode/agent/build.md': '---\nsteps: 7\n---\nWork.' })
  script(box, planSpent(Date.now() + 20_000))
  const { err } = await invoke(box, ['run', '--', ...RUNS[name].argv, PROMPT])
  expect(err).toContain("not resumed: its agent's steps")
})

test('a session that cannot be read when the wait falls due is read again', async () => {
  const box = await subscriber('claude')
  const limit = (response, request) => limited(Date.now() + 5000)(response, request)
  script(box, inTurn(limit, says(DONE)))
  const { seen, done } = start(box, ['run', '--', ...RUNS.claude.argv, PROMPT])
  await vi.waitFor(() => expect(seen.err).toContain('hit · resume'), 120_000)
  const [folder, away] = [`${box.home}/.claude/projects`, `${box.home}/away`]
  renameSync(folder, away)
  await vi.waitFor(() => expect(seen.err).toContain('could not be read'), 60_000)
  renameSync(away, folder)
  expect(await done).toMatchObject({ code: 0, out: `${DONE}\n` })
})

test.each(['claude', 'codex'])('a long answer from %s arrives whole', async (name) => {
  const box = await sandbox(name)
  const answer = 'All of it. '.repeat(100_000).trim()
  script(box, says(answer))
  const { out } = await invoke(box, ['run', '--', ...RUNS[name].argv, PROMPT])
  expect(out.trim()).toHaveLength(answer.length)
})

test('a session that Claude Code picks by itself is known from its JSON', async () => {
  const box = await subscriber('claude')
  script(box, inTurn(says('Earlier.'), limited(Date.now() + 6000), says(DONE)))
  const args = ['run', '--', ...RUNS.claude.argv, '--output-format=json']
  await invoke(box, [...args, 'Begin.'])
  const { out, err } = await invoke(box, [...args, '--continue', PROMPT])
  expect(err).toContain('▶ resumed')
  isResult(out)
  expect(turnsIn(box).at(-1).text).toMatch(/Earlier\.[^]*Fix the login bug[^]*resuming after/)
})

test.each(['SIGTERM', 'SIGKILL'])(
  "%s ends the work in OpenCode 2.x's shared service",
  async (signal) => {
    const box = await sandbox('opencode2')
    script(box, inTurn(runs('echo $$ > started; exec sleep 600'), says(DONE)))
    const { child, done } = start(box, ['run', '--', ...opencode().argv, PROMPT])
    const tool = () => readFileSync(`${box.home}/started`, 'utf8').trim()
    await vi.waitFor(() => expect(tool()).toMatch(/\d/), 120_000)
    const service = box
      .processes()
      .filter((pid) => /\0serve/.test(readFileSync(`/proc/${pid}/cmdline`, 'utf8')))
    process.kill(-child.pid, signal)
    expect((await done).code).toBe(signal === 'SIGTERM' ? 143 : null)
    await vi.waitFor(() => expect(isAlive(tool())).toBe(false), 30_000)
    expect(service.filter(isAlive)).toHaveLength(1)
    expect(turnsIn(box)).toHaveLength(1)
  },
)

test.each(['claude', 'codex'])('four runs of %s on one account resume as a queue', async (name) => {
  const box = await subscriber(name)
  const resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 20_000
  const resumes = []
  script(box, (response, request) => {
    if (!request.text.includes('resuming after')) return limited(resetsAt)(response, request)
    resumes.push(Date.now() - resetsAt)
    says(DONE)(response, request)
  })
  const args = ['run', '--', ...RUNS[name].argv, PROMPT]
  const results = await Promise.all([1, 2, 3, 4].map(() => invoke(box, args)))
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0])
  expect(resumes).toHaveLength(4)
  // These times include the start of a CLI, which varies by seconds on a busy machine.
  expect(resumes[0]).toBeGreaterThanOrEqual(0)
  expect(resumes[3]).toBeGreaterThanOrEqual(15_000)
  expect(resumes[3] - resumes[0]).toBeLessThan(30_000)
})

test.each(['claude', 'codex'])('an hour of %s is cut short by a served neighbour', async (name) => {
  const box = await subscriber(name)
  const args = ['run', '--', ...RUNS[name].argv, PROMPT]
  script(box, limited(Date.now() + 3_600_000))
  const waiter = start(box, args)
  await vi.waitFor(() => expect(waiter.seen.err).toContain('limit hit'), 60_000)
  script(box, says(DONE))
  await invoke(box, args)
  await vi.waitFor(() => expect(waiter.seen.err).toContain('▶ resumed'), 15_000)
  expect((await waiter.done).code).toBe(0)
})
