// What the real CLIs cannot be made to do quickly, shell scripts do in their place.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  mkdirSync,
  writeFileSync,
} from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { capture } from '../agent-cli/records.ts'
import { BIN, invoke, start } from './invoke.ts'
import { isAlive, userWith } from './stand-in.ts'

const ID = '01a2d6dc-170f-7990-918d-7dd00df6b7b5'
const ROLLOUT = `.codex/sessions/rollout-${ID}.jsonl`
const CODEX = ['--', 'codex', 'exec', '-s', 'read-only', 'Fix it.']
const RESUME = `exec -s read-only resume ${ID} -`

const event = (payload: object, timestamp = '$(date -u +%FT%T.%3NZ)') =>
  JSON.stringify({ timestamp, type: 'event_msg', payload })

const stops = (message: string) => `sleep 0.01; echo failed; cat >> "$HOME/${ROLLOUT}" <<END
${event({ type: 'user_message', message: 'Fix it.' })}
${event({ type: 'task_complete', error: { message } })}
END
exit 3`

const SHORT = stops('Rate limit reached. Try again in 1s.')
const LONG = stops('Usage limit reached. Try again in 2 hours.')

/** A Codex that runs each script in turn, and keeps what it was given on standard input. */
const codex = (...launches: string[]) => {
  const cases = launches.map((script, at) => `${at + 1}) ${script}\n;;`).join('\n')
  const script = `{ cat; echo; } >> "$HOME/input"; echo 'session id: ${ID}' >&2
    case $(wc -l < "$HOME/calls") in\n${cases}\nesac`
  return userWith({ codex: script }, { [ROLLOUT]: '' })
}

const waiting = async (user, ...options: string[]) => {
  const running = start(user, ['run', ...options, ...CODEX])
  await vi.waitFor(() => expect(running.seen.err).toContain('limit hit'), 60_000)
  return running
}

test('only the last result is printed, and the last exit code kept', async () => {
  const user = codex(SHORT, stops('Overloaded. Try again in 1s.'), 'echo last; exit 7')
  const { out, err, code } = await invoke(user, ['run', ...CODEX], 'piped')
  expect({ out, code }).toEqual({ out: 'last\n', code: 7 })
  expect(user.lines('calls')).toEqual(['exec -s read-only Fix it.', RESUME, RESUME])
  expect(user.lines('input').join()).toMatch(/^piped,[^,]*limit reset,[^,]*provider error$/)
  // The third launch recorded nothing, so the stop before it is not acted on again.
  expect(err).toContain('not resumed: the CLI failed, but its session records no new stop')
  expect(err).not.toContain('\x1b')
  expect(readdirSync(user.home).sort()).toEqual(['.codex', '.local', 'bin', 'calls', 'input'])
})

test.each([
  ['Quota exceeded. Check your plan and billing details.', 'Stopped: the account needs credit'],
  ['401 Unauthorized: invalid API key', 'Stopped: the login'],
  ['Your input exceeds the context window of this model.', 'Stopped: the request'],
  ['Usage limit reached. Try again in 2 hours.', 'waiting would take over 1h 30m in all'],
])('%s ends the run at once', async (message, reason) => {
  const user = codex(stops(message))
  const result = await invoke(user, ['run', '--max-wait=90m', ...CODEX])
  const code = message.includes('limit reached') ? 75 : 3
  expect(result).toEqual({ code, out: 'failed\n', err: expect.stringContaining(reason) })
  expect(user.lines('calls')).toHaveLength(1)
})

test.each([
  ['names no session', SHORT, CODEX, 'could not be identified'],
  ['saves none', SHORT, [...CODEX, '--ephemeral'], '--ephemeral saves no session'],
  ['was killed', `echo 'session id: ${ID}' >&2; (${SHORT}); kill $$`, CODEX, 'to resume:'],
])('a run that %s is not started again', async (_, script, args, reason) => {
  const user = userWith({ codex: script }, { [ROLLOUT]: '' })
  const { err, code } = await invoke(user, ['run', ...args])
  expect(err).toContain(reason)
  expect(code).toBe(script === SHORT ? 3 : 143)
  expect(user.lines('calls')).toHaveLength(1)
})

test('giving up on a weekly limit says when it resets, and names the option', async () => {
  const { err } = await invoke(codex(stops('Weekly usage limit reached. Try again in 5 days.')), [
    'run',
    ...CODEX,
  ])
  expect(err).toMatch(/over 6h in all · the weekly limit resets .*\d:\d\d · raise --max-wait/)
})

test('a session that someone continued meanwhile is left alone', async () => {
  const user = codex(stops('Rate limit reached. Try again in 4s.'))
  const { child, done } = await waiting(user)
  child.kill('SIGSTOP')
  const mine = event({ type: 'user_message', message: 'Mine.' }, new Date().toISOString())
  appendFileSync(`${user.home}/${ROLLOUT}`, `${mine}\n`)
  child.kill('SIGCONT')
  expect(await done).toMatchObject({ code: 3, err: expect.stringContaining('went on') })
  expect(user.lines('calls')).toHaveLength(1)
})

test('a signal during the wait prints the command that resumes', async () => {
  const { child, done } = await waiting(codex(LONG))
  child.kill('SIGTERM')
  const err = expect.stringContaining(`to resume: echo Continue. | codex ${RESUME}\n`)
  expect(await done).toEqual({ code: 143, out: 'failed\n', err })
  expect((await done).err).toContain(
    'not resumed: SIGTERM ended this process; turnkeeper resume --due takes up its wait',
  )
  expect((await done).err).not.toContain('as you asked')
})

test('a session that was archived meanwhile is left alone', async () => {
  const user = codex(stops('Rate limit reached. Try again in 2s.'))
  const { done } = await waiting(user)
  renameSync(`${user.home}/.codex/sessions`, `${user.home}/.codex/archived_sessions`)
  expect((await done).err).toContain('was archived')
  expect(user.lines('calls')).toHaveLength(1)
})

test.each([
  ['{"autoresume":{"maxHold":"1h"}}', [], 'over 1h in all'],
  ['{"autoresume":{"maxHold":"9h"}}', ['--max-wait=90m'], 'over 1h 30m in all'],
  ['{"autoresume":{"enabled":false}}', [], 'not resumed: automatic resume is off'],
  ['{"autoresume":', [], 'is not a JSON object'],
])('the settings file %s lies under the options %j', async (settings, options, said) => {
  const user = codex(LONG)
  mkdirSync(`${user.home}/.config/turnkeeper`, { recursive: true })
  writeFileSync(`${user.home}/.config/turnkeeper/settings.json`, settings)
  expect((await invoke(user, ['run', ...options, ...CODEX])).err).toContain(said)
})

test('a reset more than a week off is waited for, if --max-wait allows', async () => {
  const user = codex(stops('Usage limit reached. Try again in 10 days.'))
  const { seen } = await waiting(user, '--max-wait=30d')
  expect(seen.err).toContain('limit hit · resume')
})

test('that command holds no secret or control character, and quotes its words', async () => {
  const options = ['-c', "a='$(b)'\x1b\r", '-c', `key=sk-ant-api03-${'x7'.repeat(20)}`]
  const { err } = await invoke(codex(stops('Bad request')), ['run', ...CODEX, ...options])
  expect(err).toContain(String.raw`-c 'a='\''$(b)'\'''$'\x1b'''$'\x0d''' -c 'key=[redacted]'`)
})

test('a signal ends a CLI that ignores it, and a tool in a group of its own', async () => {
  const user = codex('trap "" INT; setsid sleep 600 & printf "%s\\n" $$ $! > "$HOME/pids"; wait')
  const { child, done } = start(user, ['run', ...CODEX])
  await vi.waitFor(() => expect(user.lines('pids')).toHaveLength(2), 60_000)
  child.kill('SIGINT')
  expect((await done).code).toBe(130)
  await vi.waitFor(() => expect(user.lines('pids').filter(isAlive)).toEqual([]), 60_000)
})

const WITH_TOOL = 'setsid sleep 600 & printf "%s\\n" $$ $! > "$HOME/pids"; wait'

describe.each([
  ['run', ['run', ...CODEX]],
  ['a run that is not resumed', ['run', ...CODEX, '--ephemeral']],
  ['recap', ['recap', capture('codex/normal'), '--with=codex']],
])('%s', (_, args) => {
  test('takes the CLI and its tools along through Ctrl+Z, fg and SIGKILL', async () => {
    const user = codex(WITH_TOOL)
    const { child } = start(user, args)
    await vi.waitFor(() => expect(user.lines('pids')).toHaveLength(2), 60_000)
    const pids = [String(child.pid), ...user.lines('pids')]
    const paused = () =>
      pids.filter((pid) => /\) T /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    for (const [signal, expected] of [
      ['SIGTSTP', pids],
      ['SIGCONT', []],
      ['SIGTSTP', pids],
    ]) {
      process.kill(-child.pid, signal)
      await vi.waitFor(() => expect(paused()).toEqual(expected), 60_000)
    }
    process.kill(-child.pid, 'SIGKILL')
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 60_000)
  })
})

test.each([
  ['-c', 'mcp_servers.db.args=["--password","hunter2"]'],
  ['-c', 'mcp_servers.db.args=["-p", "hunter2"]'],
  ['-c', 'mcp_servers.db.env.DB="hunter2"'],
  ['-c', 'model_providers.own={http_headers={X-Team="hunter2"}}'],
  ['--config={"mcpServers":{"db":{"args":["hunter2"]}}}'],
  ['-c', 'notify=["send","--token","hunter2"]'],
  ['-c', 'shell_environment_policy.set.FOO="hunter2"'],
  ['-c', 'shell_environment_policy={set={FOO="hunter2"}}'],
  ['-c', 'model_providers.own.experimental_bearer_token="hunter2"'],
  ['--api-key=hunter2'],
  ['--config', 'notify=["send", "--password", "hunter2"]'],
])('the command that resumes leaves out the secret in %s %s', async (...options) => {
  const { err } = await invoke(codex(stops('Bad request')), ['run', ...CODEX, ...options])
  expect(err).toMatch(/to resume: .* -s read-only .*\[redacted\]' resume/)
  expect(err).not.toContain('hunter2')
})

test('a turn that a limit made wrap up is a stop, though the CLI succeeds', async () => {
  const records = readFileSync(capture('claude/interactive-grace'), 'utf8')
    .split('\n')
    .filter((line) => !line.includes('continue automatically'))
    .join('\n')
  const restamp = `sed "s/\\"timestamp\\":\\"[^\\"]*/\\"timestamp\\":\\"$(date -u +%FT%T.%3NZ)/"`
  const file = `.claude/projects/a/${ID}.jsonl`
  const user = userWith(
    { claude: `${restamp} records > ${file}; echo so far` },
    { records, [file]: '' },
  )
  const args = ['run', '--max-wait=1m', '--', 'claude', '-p', '--session-id', ID]
  const err = expect.stringMatching(/Stopped: a usage[^]*to resume:/)
  expect(await invoke(user, args)).toEqual({ code: 75, out: 'so far\n', err })
})

test('the answer needs no temporary folder', async () => {
  const user = codex(SHORT, 'echo last')
  user.env.TMPDIR = `${user.home}/missing`
  expect(await invoke(user, ['run', ...CODEX])).toMatchObject({ code: 0, out: 'last\n' })
})

test.each([
  ['an option', ['-c', 'features.rollout_budget.limit_tokens=9'], ''],
  ['the config', [], '[features.rollout_budget]\nlimit_tokens = 9'],
])('a budget in %s is not granted again', async (_, options, config) => {
  const user = codex(SHORT)
  appendFileSync(`${user.home}/.codex/config.toml`, config)
  expect((await invoke(user, ['run', ...CODEX, ...options])).err).toContain(
    'not resumed: rollout_b',
  )
  expect(user.lines('calls')).toHaveLength(1)
})

test('a server that the agent leaves behind neither holds the run nor is ended', async () => {
  const user = codex('sleep 600 & echo $! > "$HOME/pids"; echo done')
  onTestFinished(() => void process.kill(Number(user.lines('pids')[0])))
  expect(await invoke(user, ['run', ...CODEX])).toMatchObject({ code: 0, out: 'done\n' })
  expect(user.lines('pids').filter(isAlive)).toHaveLength(1)
})

test.each([[[]], [['--json']]])('large output arrives whole, with %j', async (format) => {
  const { out } = await invoke(codex('seq 1000000'), ['run', ...CODEX, ...format])
  expect(out).toHaveLength(6_888_896)
  expect(out.endsWith('\n999999\n1000000\n')).toBe(true)
})

test('a reader that leaves closes the output of the CLI', async () => {
  const { child, done } = start(codex('yes; exit 9'), ['run', ...CODEX, '--json'])
  await once(child.stdout, 'data')
  child.stdout.destroy()
  expect((await done).code).toBe(9)
})

test('the work goes on when nobody reads our own lines', async () => {
  const { child, done } = await waiting(codex(SHORT, SHORT, 'echo last'))
  child.stderr.destroy()
  expect(await done).toMatchObject({ code: 0, out: 'last\n' })
})

test('a terminal shows a countdown, which is cleared before the next line', async () => {
  const { env } = codex(stops('Rate limit reached. Try again in 3s.'), 'true')
  const command = `'${process.execPath}' '${BIN}' run -- codex exec x < /dev/null`
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { env })
  const screen = Buffer.concat(await terminal.stdout.toArray()).toString()
  expect(screen.replaceAll('\r\x1b[K', '|')).toMatch(/(⏳ resume [^|]*\|)+turnkeeper: ▶ resumed/)
})

test.each([
  [['codex', 'exec'], 2, 'put the command after --'],
  [['codex', '--', 'exec'], 2, "'codex' belongs after --"],
  [['--', 'gemini', '-p'], 2, "this 'gemini' command cannot be resumed"],
  [['--', 'codex', 'login'], 2, "this 'codex' command cannot be resumed"],
  [['--', 'claude', 'Hello'], 2, "this 'claude' command cannot be resumed"],
  [['--max-wait', '5', ...CODEX], 2, '--max-wait must be a duration with its unit'],
  [['--reserve=lots', ...CODEX], 2, '--reserve must be'],
  [['--quiet-hours=night', ...CODEX], 2, '--quiet-hours must be two times of day'],
  [["--fallback=codex 'exec", ...CODEX], 2, '--fallback has an unclosed quote'],
  [['--fallback=nowhere -p', ...CODEX], 2, "'nowhere' is not a program"],
  [['--', './nowhere/claude', '-p'], 127, './nowhere/claude: command not found'],
])('%j is refused in one line', async (args, code, cause) => {
  const result = await invoke(codex(), ['run', ...args])
  expect(result).toEqual({ code, out: '', err: expect.stringContaining(cause) })
  expect(result.err.trimEnd()).not.toContain('\n')
})

test('a CLI that cannot be run is reported as a shell would', async () => {
  const result = await invoke(userWith({}, { claude: '' }), ['run', '--', './claude', '-p'])
  expect(result).toEqual({ code: 126, out: '', err: 'turnkeeper: ./claude: permission denied\n' })
})
