import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { using } from '../cli/support/plan.js'
import { hangs, limited, runs, says } from '../cli/support/provider.js'
import { eventually, promptsIn, userOfCodex } from './terminal.js'

const RESUMING = '▶ resuming after limit reset'
const LINE = /limit hit · resume \d\d:\d\d .* to cancel: turnkeeper cancel ([\da-f-]{36})/

/** A limit that resets on a whole second, this long after it is first met. */
function limitOf(seconds) {
  const limit = (...call) =>
    limited((limit.at ??= Math.ceil(Date.now() / 1000 + seconds) * 1000))(...call)
  limit.passed = (by = 0) => sleep(Math.max(0, limit.at + by - Date.now()))
  return limit
}

/** Starts some work, and waits for Codex to stop on the limit. */
async function stopped(user, args = [], prompt = 'work') {
  const codex = await user.open(...args)
  await codex.enter(prompt)
  await codex.shows(LINE)
  await codex.keepModel()
  return Object.assign(codex, { id: LINE.exec(await codex.screen())[1] })
}

/** The delay is printed, and asserted only loosely, as the machine may be busy. */
function expectResumedAt({ at }, limit, what) {
  console.log(`${what}: resumed ${at - limit.at} ms after the reset`)
  expect(at).toBeGreaterThanOrEqual(limit.at)
  expect(at).toBeLessThan(limit.at + 25_000)
}

const MODES = [
  ['with its daemon', []],
  ['without its daemon', ['--no-daemon']],
]

test.each(MODES)('%s, a limit is resumed once, and the draft is kept', async (mode, args) => {
  const limit = limitOf(8)
  const user = await userOfCodex([limit, says('All done.')])
  const codex = await stopped(user, args)
  await codex.type('half a thought')
  await codex.shows('All done.')
  await sleep(2000)

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', RESUMING]])
  expect(user.requests[1].text).not.toMatch(/autoresume|turnkeeper cancel/)
  expect(await codex.screen()).toContain('half a thought')
  expectResumedAt(user.requests[1], limit, mode)
})

test('a wait outlives a restart of the daemon', async () => {
  const limit = limitOf(15)
  const user = await userOfCodex([limit, says('All done.')])
  const codex = await stopped(user)
  await user.run('codex', 'app-server', 'daemon', 'restart')
  await codex.shows('All done.')

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', RESUMING]])
  expectResumedAt(user.requests[1], limit, 'across a restart')
})

test.each(MODES)('%s, a goal goes on', async (mode, args) => {
  const limit = limitOf(6)
  const slowly = (...call) => setTimeout(says('A step.'), 3000, ...call)
  const user = await userOfCodex([limit, slowly, hangs()])
  await stopped(user, args, '/goal tidy the garden')

  // Only an active goal starts the third turn.
  await eventually(() => user.requests.length).toBe(3)
  expect(promptsIn(user.requests[2])).toEqual(args.length > 0 ? [RESUMING] : [])
  expectResumedAt(user.requests[1], limit, `a goal, ${mode}`)
})

test('a message from the user cancels the wait, and the next one shows a warning', async () => {
  const limit = limitOf(12)
  const window = { percent: 85, resetsAt: Date.now() + 18_000_000 }
  const user = await userOfCodex([limit, using(window, says('As you wish.'))])
  const codex = await stopped(user)
  await codex.enter('never mind')
  await codex.shows('wait cancelled · you sent a message')
  await limit.passed(4000)

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', 'never mind']])
  expect(user.requests[1].text).not.toContain('wait cancelled')
  await codex.enter('one more thing')
  await codex.shows('85%')
})

test.each(MODES)('%s, quitting leaves nothing to fire at the next opening', async (_, args) => {
  const limit = limitOf(10)
  const user = await userOfCodex([limit, says('Hello again.')])
  const codex = await stopped(user, args)
  await codex.quit()
  await limit.passed(3000)

  const again = await user.open(...args, 'resume', codex.id)
  await again.enter('hello')
  await again.shows('Hello again.')
  await sleep(2000)
  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', 'hello']])
})

test('without its daemon, a message that Codex dies before taking is withdrawn', async () => {
  const limit = limitOf(8)
  const user = await userOfCodex([limit, says('Hello again.')])
  const codex = await stopped(user, ['--no-daemon'])
  const terminal = await user.pidsOf(/bin\/codex\0--no-daemon/)
  for (const pid of terminal) process.kill(pid, 'SIGSTOP')
  await limit.passed(5000)
  for (const pid of terminal) process.kill(pid, 'SIGKILL')
  await eventually(user.watchers).toEqual([])

  const again = await user.open('--no-daemon', 'resume', codex.id)
  await again.enter('hello')
  await again.shows('Hello again.')
  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', 'hello']])
})

test('quitting one of two terminals sends nothing, though the daemon still has the thread', async () => {
  const limit = limitOf(10)
  const user = await userOfCodex([limit, says('Unwanted.')])
  await user.open()
  await (await stopped(user)).quit()
  await limit.passed(4000)
  expect(user.requests).toHaveLength(1)
})

test('a wait is notified of, listed, cancelled and continued from outside, and removed whole', async () => {
  const notify = { command: ['sh', '-c', 'cat >> "$HOME/notified"'], on: ['waiting'] }
  const user = await userOfCodex([limitOf(3600), says('All done.')], (box) =>
    box.write({ '.config/turnkeeper/settings.json': JSON.stringify({ notify }), notified: '' }),
  )
  const read = (file) => readFileSync(`${user.box.home}/${file}`, 'utf8')
  const status = async () => JSON.parse(await user.turnkeeper('status', '--json'))
  const codex = await stopped(user, [], 'tidy the garden')
  const listed = { id: codex.id, host: 'codex', task: 'Tidy the garden.' }
  await eventually(status).toMatchObject([{ ...listed, state: 'waiting' }])
  await eventually(() => read('notified')).toContain(codex.id)

  await user.turnkeeper('cancel', codex.id)
  await eventually(status).toMatchObject([{ ...listed, state: 'stopped' }])
  await user.turnkeeper('resume', codex.id)
  await codex.shows('All done.')

  await user.turnkeeper('setup', 'codex', '--remove')
  await eventually(user.watchers).toEqual([])
  expect(read('.codex/config.toml')).not.toContain('turnkeeper@')
  expect(existsSync(`${user.box.home}/.codex/plugins/data/turnkeeper-turnkeeper`)).toBe(false)
})

test('it shares one queue with `turnkeeper run`, and stays out of that run', async () => {
  const limit = limitOf(20)
  const slowly = (...call) => setTimeout(says('Done.'), 3000, ...call)
  const untilReset = (...call) => (Date.now() < (limit.at ?? Infinity) ? limit : slowly)(...call)
  const user = await userOfCodex([untilReset])
  const codex = await stopped(user)
  await user.turnkeeper('run', '--', 'codex', 'exec', '--skip-git-repo-check', 'chores')
  await codex.shows('Done.')

  const resumes = user.requests.filter((request) => promptsIn(request).includes(RESUMING))
  expect(resumes.map((request) => promptsIn(request)[0]).toSorted()).toEqual(['chores', 'work'])
  // The second goes only once the first has been answered.
  expect(resumes[1].at - resumes[0].at).toBeGreaterThanOrEqual(3000)
  expect(await user.watchers()).toHaveLength(1)
})

test('unattended work pauses at the reserve, and goes on at the reset', async () => {
  const limit = limitOf(3)
  const nearlyFull = (...call) => {
    nearlyFull.at = Math.ceil(Date.now() / 1000 + 10) * 1000
    using({ percent: 96, resetsAt: nearlyFull.at }, runs('sleep 1; touch made'))(...call)
  }
  const untilReset = (...call) =>
    (Date.now() < nearlyFull.at ? hangs() : says('All done.'))(...call)
  const settings = JSON.stringify({ autoresume: { reserve: 10 } })
  const user = await userOfCodex([limit, nearlyFull, untilReset], (box) =>
    box.write({ '.config/turnkeeper/settings.json': settings }),
  )
  const codex = await stopped(user)
  await codex.shows('All done.')

  expect(await codex.screen()).toMatch(/paused · the last 10% of the allowance is kept/)
  expect(promptsIn(user.requests.at(-1))).toEqual(['work', RESUMING, RESUMING])
})

test('a wait comes forward once the same login is served again', async () => {
  const user = await userOfCodex([limitOf(3600), says('Chores done.'), says('All done.')])
  const codex = await stopped(user)
  await user.turnkeeper('run', '--', 'codex', 'exec', '--skip-git-repo-check', 'chores')
  await codex.shows('All done.')

  expect(user.requests.map(promptsIn)).toEqual([['work'], ['chores'], ['work', RESUMING]])
})

test('a limit that stops only /compact resumes nothing', async () => {
  const user = await userOfCodex([says('All done.'), limitOf(600)])
  const codex = await user.open()
  await codex.enter('work')
  await codex.shows('All done.')
  await sleep(2000)
  await codex.enter('/compact')
  await codex.shows(/compact task/)
  await sleep(3000)
  expect(await codex.screen()).not.toMatch(LINE)
  expect(await user.turnkeeper('status')).toMatch(/codex +stopped/)
})
