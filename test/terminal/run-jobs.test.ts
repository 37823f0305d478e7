// Stored jobs, guards and fallbacks, in real processes. Codex is a shell script.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { wordsOf } from '../../adapters/terminal/run/words.ts'
import { start } from './invoke.ts'
import { CODEX } from './run-codex.ts'
import { userWith } from './stand-in.ts'

const HOUR = 3_600_000
const FOR_AN_HOUR = "refuse 'Usage limit reached. Try again in 1 hour.'"
const NODE_OPTIONS = `--require=${path.resolve('test/terminal/run-clock.cjs')}`

const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 100 })

const machine = (onTestFinished, env = {}, scripts = {}) => {
  const id = randomUUID()
  const own = { ID: id, FIRST: FOR_AN_HOUR, LATER: 'finish; echo done', NODE_OPTIONS, ...env }
  const files = { '.codex/sessions/.keep': '' }
  const user = userWith({ codex: CODEX, ...scripts }, files, own, onTestFinished)
  const begin = (args, more = {}) =>
    start({ ...user, env: { ...user.env, ...more } }, args, '', onTestFinished)
  const run = (...options) => begin(['run', ...options, '--', 'codex', 'exec', '-m', 'm', 'Tidy.'])
  return {
    ...user,
    id,
    run,
    turnkeeper: (...args) => begin(args).done,
    resumeDue: (hours, more = {}) => {
      writeFileSync(`${user.home}/skipped`, String(hours * HOUR))
      return begin(['resume', '--due'], more).done
    },
    strand: async (signal, ...options) => {
      const { child, seen, done } = run(...options)
      await until(() => seen.err.includes(`job ${id}`))
      child.kill(signal)
      return done
    },
  }
}

describe.concurrent('a job', { timeout: 90_000 }, () => {
  test('is stored for its owner alone, without its prompt or environment', async (context) => {
    const { home, id, strand } = machine(context.onTestFinished, { OPENAI_API_KEY: 'hunter2' })
    await strand('SIGKILL', '--reserve=5')
    const file = `${home}/.local/state/turnkeeper/run/jobs/${id}.json`
    const text = readFileSync(file, 'utf8')
    context.expect(statSync(file).mode & 0o777).toBe(0o600)
    context.expect(text).not.toMatch(/Tidy|hunter2/)
    const commands = [
      { program: `${home}/bin/codex`, args: ['exec', '-m', 'm', 'resume', id, '-'] },
    ]
    const value = { id, cwd: home, given: { reserve: '5' }, commands }
    context.expect(JSON.parse(text)).toMatchObject({ version: 1, value })
  })

  test('goes on after SIGHUP when it is due, under its account, once', async (context) => {
    const { expect, onTestFinished } = context
    const { home, lines, resumeDue, strand } = machine(onTestFinished)
    await strand('SIGHUP')
    expect(await resumeDue(0)).toEqual({ code: 0, out: '', err: '' })
    const err = expect.stringContaining('another account')
    expect(await resumeDue(2, { CODEX_API_KEY: 'another' })).toEqual({ code: 1, out: '', err })
    expect(await resumeDue(2, { PATH: '/usr/bin:/bin' })).toMatchObject({ code: 0, out: 'done\n' })
    expect(await resumeDue(3)).toEqual({ code: 0, out: '', err: '' })
    expect(lines('resumes')).toHaveLength(1)
    expect(readdirSync(`${home}/.local/state/turnkeeper/run/jobs`)).toEqual([])
  })

  test.for(['Ctrl-C', 'cancel'])('waits for the user after %s', async (how, context) => {
    const { expect, onTestFinished } = context
    const { id, lines, resumeDue, strand, turnkeeper } = machine(onTestFinished)
    await strand(how === 'cancel' ? 'SIGKILL' : 'SIGINT')
    if (how === 'cancel') expect((await turnkeeper('cancel', id)).code).toBe(0)
    await resumeDue(2)
    expect(lines('resumes')).toEqual([])
    expect(await turnkeeper('resume', id)).toMatchObject({ code: 0, out: 'done\n' })
  })

  test.for([
    ['resume', 0, 'finished'],
    ['cancel', 1, 'stopped'],
  ])('that waits obeys %s from another process', async ([command, code, state], context) => {
    const { expect, onTestFinished } = context
    const { id, run, turnkeeper } = machine(onTestFinished)
    const listed = async () => JSON.parse((await turnkeeper('status', '--json')).out)
    const { done } = run()
    await until(async () => (await listed())[0]?.state === 'waiting')
    expect((await turnkeeper(command, id.slice(0, 4))).code).toBe(0)
    expect((await done).code).toBe(code)
    expect(await listed()).toMatchObject([{ id, host: 'run', state }])
  })

  test('that is stranded keeps its guards', async ({ expect, onTestFinished }) => {
    const { home, env, lines, resumeDue, strand } = machine(onTestFinished)
    execFileSync('git', ['init', '-qb', 'main'], { cwd: home, env })
    await strand('SIGKILL')
    execFileSync('git', ['switch', '-qc', 'other'], { cwd: home, env })
    expect(await resumeDue(2)).toMatchObject({ code: 75, err: expect.stringContaining('branch') })
    expect(lines('resumes')).toEqual([])
  })

  test('whose folder is gone says so, and can be cancelled', async ({ expect, onTestFinished }) => {
    const { home, id, resumeDue, strand, turnkeeper } = machine(onTestFinished)
    await strand('SIGKILL')
    const file = `${home}/.local/state/turnkeeper/run/jobs/${id}.json`
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"cwd":"/, '$&/gone'))
    expect((await resumeDue(2)).err).toMatch(/is gone.*turnkeeper cancel/)
    expect((await turnkeeper('cancel', id)).code).toBe(0)
    expect(await resumeDue(2)).toEqual({ code: 0, out: '', err: '' })
  })

  test('hears of quiet hours as its wait is armed', async ({ expect, onTestFinished }) => {
    const clock = (hours) => new Date(Date.now() + hours * HOUR).toISOString().slice(11, 16)
    const { strand } = machine(onTestFinished)
    const { err } = await strand('SIGINT', `--quiet-hours=${clock(0)}-${clock(3)}`)
    expect(err).toMatch(/held until .*quiet hours \(--quiet-hours\)/)
  })

  test('says at its start what a bad setting costs', async ({ expect, onTestFinished }) => {
    const { home, turnkeeper } = machine(onTestFinished, { FIRST: 'finish' })
    const settings = { autoresume: { maxWait: 'soon' }, notify: { command: 'tell me' } }
    mkdirSync(`${home}/.config/turnkeeper`, { recursive: true })
    writeFileSync(`${home}/.config/turnkeeper/settings.json`, JSON.stringify(settings))
    const { err } = await turnkeeper('run', '--', 'codex', 'exec', 'Tidy.')
    expect(err).toMatch(/maxWait must.*\n.*automatic resume is off.*\n.*notify.command must/)
  })

  test('finishes after 25 short throttles', async ({ expect, onTestFinished }) => {
    const throttle = "reply; sleep 0.01; refuse 'Rate limit reached. Try again in 1ms.'"
    const LATER = `if [ $(wc -l < "$HOME/resumes") = 25 ]; then finish; else ${throttle}; fi`
    const { lines, run } = machine(onTestFinished, { FIRST: throttle, LATER })
    expect((await run().done).code).toBe(0)
    expect(lines('resumes')).toHaveLength(25)
  })

  test('is resumed though nothing can be stored', async ({ expect, onTestFinished }) => {
    const FIRST = "refuse 'Rate limit reached. Try again in 1s.'"
    const { run } = machine(onTestFinished, { FIRST, XDG_STATE_HOME: '/dev/null' })
    const err = expect.stringContaining('could not save')
    expect(await run().done).toEqual({ code: 0, out: 'done\n', err })
  })

  test('moves to any fallback, as written, with the brief', async ({ expect, onTestFinished }) => {
    const other = 'printf "%s\\n" "$@" > "$HOME/words"; cat'
    const { lines, run } = machine(onTestFinished, {}, { other })
    const { code, out } = await run('--fallback', `other 'a b' $(id) ;`).done
    expect({ code, out }).toEqual({ code: 0, out: expect.stringMatching(/taking over[^]*Go\./) })
    expect(lines('words')).toEqual(['a b', '$(id)', ';'])
  })

  test('offers to cancel only a wait that is left', async ({ expect, onTestFinished }) => {
    const { seen } = machine(onTestFinished, {}, { other: 'exit 9' }).run('--fallback=other')
    await until(() => seen.err.includes('drops the wait'))
    expect(seen.err).toMatch(/other\/default exited[^]*is saved.*drops the wait/)
  })

  test('waits for its own limit when every fallback fails', async ({ expect, onTestFinished }) => {
    const { lines, run } = machine(onTestFinished, {}, { one: 'exit 9', two: 'exit 9' })
    const { seen } = run('--fallback=one 1', '--fallback=two 2')
    await until(() => /two\/default exited[^]*resume .*\d:\d\d.*codex/.test(seen.err))
    expect(lines('calls').slice(1)).toEqual(['1', '2'])
  })

  test('sits out a short limit despite a fallback', async ({ expect, onTestFinished }) => {
    const FIRST = "refuse 'Rate limit reached. Try again in 1s.'"
    const { run } = machine(onTestFinished, { FIRST }, { other: 'echo other' })
    expect(await run('--fallback=other').done).toMatchObject({ code: 0, out: 'done\n' })
  })
})

test.each([
  ['  claude   -p ', ['claude', '-p']],
  [`claude --tools "" --x='a "b"'`, ['claude', '--tools', '', '--x=a "b"']],
  [String.raw`my\ cli "a\"b\n" *`, ['my cli', String.raw`a"b\n`, '*']],
])('the words of %s', (command, words) => expect(wordsOf(command)).toEqual(words))
