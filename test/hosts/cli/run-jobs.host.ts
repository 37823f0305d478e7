// Guards, stored jobs and fallbacks of `turnkeeper run`, with the real CLIs under a plan.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { invoke, start } from '../../terminal/invoke.ts'
import { sandbox } from './support/ask.ts'
import { subscribe, using } from './support/plan.js'
import { delegates, hangs, inTurn, limited, runs, says } from './support/provider.js'

const PROMPT = 'Fix the login bug.'
const HOUR = 3_600_000
const ARGV = {
  claude: ['claude', '-p', '--allowedTools=Bash,Agent', '--model', 'claude-haiku-4-5'],
  codex: ['codex', 'exec', '--skip-git-repo-check', '-m', 'gpt-5.5', '-s', 'danger-full-access'],
}

const limitedFor = (ms) => (response, request) => limited(Date.now() + ms)(response, request)
/** Neither CLI retries this for long. */
const overloaded = (response, { api }) => {
  const error = { type: 'overloaded_error', code: 'server_is_overloaded', message: 'Overloaded' }
  response.writeHead(api === 'anthropic' ? 529 : 503, {
    'content-type': 'application/json',
    'x-should-retry': 'false',
  })
  response.end(JSON.stringify({ type: 'error', error }))
}
const until = (check) => vi.waitUntil(check, { timeout: 90_000, interval: 100 })
const shows = ({ seen }, text) => until(() => seen.err.includes(text))
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

async function subscriber(...names) {
  const box = await sandbox(...names)
  const plan = subscribe(box)
  return {
    box,
    plan,
    run: (...options) => start(box, ['run', ...options, '--', ...ARGV[names[0]], PROMPT]),
    // Requests without tools only make up a title.
    turns: () => box.provider.requests.filter(({ tools }) => tools.length > 0),
    script: (...replies) => {
      const reply = inTurn(...replies)
      box.provider.reply = (response, request) =>
        (request.tools.length > 0 ? reply : says('Title'))(response, request)
    },
  }
}

const TOOL = runs('sleep 1.5; echo whole > proof')
const GUARDS = [
  ['--paid-overage', [], { percent: 100, paid: true }],
  ['--reserve', ['--reserve=10%'], { percent: 93 }],
]

test.each([...GUARDS, ['--paid-overage', [], { percent: 98, paid: true }]])(
  'Claude Code pauses for %s until the reset',
  async (name, options, usage) => {
    const { box, run, script, turns } = await subscriber('claude')
    let resetsAt, resumedAt
    script(
      limitedFor(1000),
      (...args) => using({ ...usage, resetsAt: (resetsAt = Date.now() + 8000) }, TOOL)(...args),
      (...args) => says(`Done at ${(resumedAt = Date.now())}.`)(...args),
    )
    const { code, out, err } = await run(...options).done
    expect(err).toMatch(new RegExp(`paused.*${name}`))
    expect({ code, out }).toEqual({ code: 0, out: `Done at ${resumedAt}.\n` })
    expect(resumedAt).toBeGreaterThanOrEqual(resetsAt)
    expect(turns()).toHaveLength(3)
    expect(readFileSync(`${box.home}/proof`, 'utf8')).toBe('whole\n')
  },
)

test('a subagent of Claude Code makes no request after a paid reply', async () => {
  const { run, script, turns } = await subscriber('claude')
  const paid = using({ percent: 100, paid: true, resetsAt: Date.now() + HOUR }, runs('true'))
  script(limitedFor(1000), delegates('Look around.'), paid, says('Done.'))
  const err = expect.stringContaining('--paid-overage')
  expect(await run('--max-wait=5m').done).toEqual({ code: 75, out: '', err })
  expect(turns()).toHaveLength(3)
  expect(turns()[2].text).not.toContain(PROMPT)
})

test.each(GUARDS)('Codex is interrupted for %s, after its tool', async (name, options, usage) => {
  const { box, run, script, turns } = await subscriber('codex')
  script(limitedFor(1000), using({ ...usage, resetsAt: Date.now() + HOUR }, TOOL), hangs())
  const job = run(...options)
  await shows(job, 'paused')
  await until(() => box.processes().length === 0)
  expect(job.seen.err).toContain(name)
  expect(job.child.exitCode).toBeNull()
  expect(turns().length).toBeLessThanOrEqual(3)
  expect(readFileSync(`${box.home}/proof`, 'utf8')).toBe('whole\n')
})

describe.each(['claude', 'codex'])('%s', (name) => {
  test.each([
    ['in the first launch', ['--reserve=10'], []],
    ['with --paid-overage', ['--paid-overage'], [limitedFor(1000)]],
  ])('goes on with paid replies %s, and warns', async (_, options, before) => {
    const { run, script } = await subscriber(name)
    const resetsAt = Date.now() + HOUR
    const slowly =
      (reply) =>
      (...args) =>
        setTimeout(() => reply(...args), 2500)
    script(
      ...before,
      using({ percent: 96, resetsAt }, runs('true')),
      slowly(using({ percent: 100, paid: true, resetsAt }, runs('true'))),
      slowly(says('Done.')),
    )
    const err = expect.stringContaining('5-hour 96%')
    expect(await run(...options).done).toEqual({ code: 0, out: 'Done.\n', err })
  })

  test('the reply that fills a window is no consent to pay', async () => {
    const { box, run, script } = await subscriber(name)
    box.write({ '.config/turnkeeper/settings.json': '{ "autoresume": { "backoff": ["1s"] } }' })
    // Codex has credits, and Claude Code does not say that it is using any.
    const full = { percent: 100, paid: name === 'codex', resetsAt: Date.now() + HOUR }
    script(using(full, runs('true')), (response, request) =>
      (request.text.includes('▶') ? says('Paid for.') : overloaded)(response, request),
    )
    const job = run()
    await until(() => /held until.*--paid-overage/.test(job.seen.err) || job.seen.out)
    expect(job.seen.out).toBe('')
  })

  test('waiting runs make one usage call, and resume only when it shows room', async () => {
    const { box, plan, run, script, turns } = await subscriber(name)
    box.env.NODE_OPTIONS = `--require=${path.resolve('test/terminal/run-clock.cjs')}`
    const resetsAt = Date.now() + 3 * HOUR
    plan.usage = { percent: 100, resetsAt }
    script(limited(resetsAt))
    const waiters = [run(), run(), run()]
    for (const waiter of waiters) await shows(waiter, 'limit hit')
    await until(() => box.processes().length === 0)
    script(says('Done.'))

    const after = async (minutes, usage) => {
      const calls = plan.calls
      plan.usage = usage
      if (name === 'claude') {
        // Claude Code's own clock does not move, and it keeps its figures for a minute.
        const state = JSON.parse(readFileSync(`${box.home}/.claude.json`, 'utf8'))
        state.cachedUsageUtilization.fetchedAtMs -= 600_000
        box.write({ '.claude.json': JSON.stringify(state) })
      }
      box.write({ skipped: String(minutes * 60_000) })
      await until(() => plan.calls > calls)
      await pause(3000)
      return plan.calls - calls
    }
    await after(16, null)
    expect(turns()).toHaveLength(3)
    expect(await after(32, { percent: 2, resetsAt })).toBe(1)
    for (const { done } of waiters) expect((await done).code).toBe(0)
    expect(turns()).toHaveLength(6)
  })

  test('a killed job is continued once by two rival `resume --due`', async () => {
    const { box, run, script, turns } = await subscriber(name)
    let resetsAt
    script((...args) => limited((resetsAt = Date.now() + 10_000))(...args), says('Done.'))
    const job = run()
    await shows(job, 'turnkeeper resume')
    job.child.kill('SIGKILL')
    await pause(resetsAt + 2500 - Date.now())
    const elsewhere = { ...box, home: path.dirname(box.home) }
    const rivals = await Promise.all([1, 2].map(() => invoke(elsewhere, ['resume', '--due'])))
    expect(rivals.map(({ code, out }) => `${code} ${out}`).sort()).toEqual(['0 ', '0 Done.\n'])
    expect(turns()).toHaveLength(2)
    expect(turns()[1].text).toMatch(/Fix the login bug[^]*resuming after/)
    expect(turns()[1].json.model).toBe(turns()[0].json.model)
  })
})

test('a job whose folder has changed branch is not resumed', async () => {
  const { box, run, script, turns } = await subscriber('claude')
  const git = (...args) => execFileSync('git', args, { cwd: box.home, env: box.env })
  git('init', '-qb', 'main')
  script(limitedFor(10_000), says('Done.'))
  const job = run()
  await shows(job, 'limit hit')
  git('switch', '-qc', 'other')
  expect(await job.done).toMatchObject({ code: 75, err: expect.stringContaining('another branch') })
  expect(turns()).toHaveLength(1)
})

test('a job goes from Codex to Claude Code, and back to its session', async () => {
  const { run, script, turns } = await subscriber('codex', 'claude')
  script(limitedFor(15_000), runs('echo by-claude > proof'), limitedFor(HOUR), says('Done.'))
  const fallback = ['--fallback', ARGV.claude.join(' '), '--fallback-after=2s']
  const { code, out, err } = await run(...fallback).done
  expect({ code, out }, err).toEqual({ code: 0, out: 'Done.\n' })
  expect(turns().map(({ api }) => api)).toEqual(['openai', 'anthropic', 'anthropic', 'openai'])
  expect(turns()[1].text).toMatch(/taking over from another agent \(codex\)[^]*Fix the login bug/)
  expect(turns()[3].text).toMatch(/Fix the login bug[^]*taking over from another agent \(claude\)/)
})
