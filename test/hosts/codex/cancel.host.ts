import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { using } from '../cli/support/plan.js'
import { hangs, says } from '../cli/support/provider.js'
import { limitOf, LINE, MODES, stopped } from './stories.js'
import { eventually, promptsIn, userOfCodex } from './terminal.js'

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

test.each(MODES)('%s, nothing fires in a thread that was quit or left', async (_, args) => {
  const limit = limitOf(30)
  const user = await userOfCodex([limit, limit, says('Hello again.')])
  const left = await stopped(user, args)
  await left.enter('/new')
  const quit = await stopped(user, args, 'chores')
  await quit.quit()
  await eventually(user.watchers).toHaveLength(1)

  // Codex still has both threads loaded, and one is now opened again.
  const again = await user.open(...args, 'resume', quit.id)
  await limit.passed(args.length > 0 ? 12_000 : 4000)
  await again.enter('hello')
  await again.shows('Hello again.')
  expect(user.requests.map(promptsIn)).toEqual([['work'], ['chores'], ['chores', 'hello']])
})

test('nothing fires in a thread that was left for one that is open in another terminal', async () => {
  const limit = limitOf(20)
  const user = await userOfCodex([says('All done.'), limit, says('Too late.')])
  const other = await user.open()
  await other.enter('chores')
  await other.shows('All done.')
  await eventually(user.states).toEqual(['finished'])
  const [{ id }] = JSON.parse(await user.turnkeeper('status', '--json'))
  const left = await stopped(user)
  await left.enter(`/resume ${id}`)
  await left.shows('All done.')
  await limit.passed(5000)
  expect(user.requests.map(promptsIn)).toEqual([['chores'], ['work']])
})

test.each(['a cancel', 'a message'])(
  'without its daemon, %s takes back a prompt that was handed over early',
  async (by) => {
    const limit = limitOf(25)
    const user = await userOfCodex([limit, limit, hangs(), says('Hello again.')])
    const terminals = {}
    for (const task of ['work', 'chores'])
      terminals[task] = await stopped(user, ['--no-daemon'], task)

    // The prompt of whichever is second in the queue stays held, while the first gets no reply.
    await eventually(() => user.requests).toHaveLength(3)
    const task = promptsIn(user.requests[2])[0] === 'work' ? 'chores' : 'work'
    const codex = terminals[task]
    await codex.shows('Waiting for turnkeeper')
    if (by === 'a cancel') {
      await user.turnkeeper('cancel', codex.id)
      await codex.shows('Hook stopped')
    }
    await codex.enter('hello')
    await codex.shows('Hello again.')
    expect(user.requests.slice(3).map(promptsIn)).toEqual([[task, 'hello']])
  },
)

test('without its daemon, a message that Codex dies before taking is withdrawn', async () => {
  const user = await userOfCodex([limitOf(3600), says('Hello again.')])
  const codex = await stopped(user, ['--no-daemon'])
  const terminal = await user.pidsOf(/bin\/codex\0--no-daemon/)
  await eventually(user.states).toEqual(['waiting'])
  for (const pid of terminal) process.kill(pid, 'SIGSTOP')
  const resuming = user.turnkeeper('resume', codex.id).catch(() => {})
  await eventually(() => user.queued(codex.id)).toHaveLength(1)
  for (const pid of terminal) process.kill(pid, 'SIGKILL')
  await Promise.all([resuming, eventually(user.watchers).toEqual([])])
  expect(await user.queued(codex.id)).toEqual([])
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
  // `turnkeeper cancel` has said so already.
  expect(await codex.screen()).not.toContain('wait cancelled')

  expect(await user.turnkeeper('setup', 'codex', '--check')).toContain('up to date')
  await user.turnkeeper('setup', 'codex', '--remove')
  await eventually(user.watchers).toEqual([])
  expect(read('.codex/config.toml')).not.toContain('turnkeeper@')
  expect(existsSync(`${user.box.home}/.codex/plugins/data/turnkeeper-turnkeeper`)).toBe(false)
})

test('a wait whose watcher was killed is listed as stopped', async () => {
  const user = await userOfCodex([limitOf(600)])
  await stopped(user)
  await eventually(user.states).toEqual(['waiting'])
  for (const pid of await user.watchers()) process.kill(pid, 'SIGKILL')
  await eventually(user.states).toEqual(['stopped'])
})

test.each(MODES)('a prompt that a reboot left in the queue is refused %s', async (_, args) => {
  const limit = limitOf(40)
  const user = await userOfCodex([limit, says('Hello again.')])
  const { id } = await stopped(user, ['--no-daemon'])
  // Codex may take the prompt at any moment, unless it is frozen.
  for (const pid of await user.pidsOf(/--no-daemon/)) process.kill(pid, 'SIGSTOP')
  await eventually(() => user.queued(id)).toHaveLength(1)
  const all = [...(await user.watchers()), ...(await user.pidsOf(/--no-daemon/))]
  for (const pid of all) process.kill(pid, 'SIGKILL')

  const again = await user.open(...args, 'resume', id)
  await again.shows('not resumed')
  await limit.passed(4000)
  expect([user.requests.length, await user.states()]).toEqual([1, ['stopped']])
  await again.enter('hello')
  await again.shows('Hello again.')
  expect(promptsIn(user.requests[1])).toEqual(['work', 'hello'])
})

test('a held prompt is refused when its watcher is killed', async () => {
  const user = await userOfCodex([limitOf(10), says('All done.')])
  const codex = await stopped(user, ['--no-daemon'])
  await codex.shows('Waiting for turnkeeper')
  for (const pid of await user.watchers()) process.kill(pid, 'SIGKILL')
  await codex.shows('not resumed')
  expect(user.requests).toHaveLength(1)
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
