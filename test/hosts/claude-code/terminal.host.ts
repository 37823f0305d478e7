import { appendFileSync, chmodSync, cpSync, existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { expect, test as base, vi } from 'vitest'
import { sharedFolder, systemClock as clock } from '../../../adapters/node/index.ts'
import { askOwner, listAgents } from '../../../ports/public.ts'
import { commandsWith } from '../cli/support/commands.js'
import { using } from '../cli/support/plan.js'
import { calls, delegates, runs, says } from '../cli/support/provider.js'
import { keyLimit, overloaded, planLimit } from './replies.js'
import { createUser } from './terminal.js'
import { until } from '../until.js'

const PLUGIN = new URL('../../../adapters/claude-code/dist/marketplace/turnkeeper', import.meta.url)
const DAYS_3 = 3 * 86_400
const PROMPT = 'resuming after'

// Claude Code's own wait alone can take two minutes.
vi.setConfig({ testTimeout: 300_000 })

const { concurrent: test } = base.extend({
  // eslint-disable-next-line no-empty-pattern
  user: async ({}, use) => {
    let user
    await use(async (options) => (user = await createUser(options)))
    await user?.close()
  },
})

const sent = ({ json }) => JSON.stringify(json.messages)
const pinsOf = ({ box }) => {
  const file = `${box.home}/.claude/jobs/pins.json`
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8') || '[]') : []
}
const folderOf = ({ box }) => sharedFolder(`${box.home}/.local/state/turnkeeper`)

/** Waits until `turnkeeper status` would list agents in just these states. */
const untilListed = (me, states) =>
  until(
    async () => {
      const agents = await listAgents(folderOf(me))
      return String(agents.map(({ state }) => state)) === String(states) && agents
    },
    () => `agents that are ${states}`,
  )

/** As `turnkeeper resume` does. */
const resumeFromOutside = async (me) => {
  const [agent] = await untilListed(me, ['waiting'])
  await askOwner({ clock, shared: folderOf(me) }, agent, 'continue')
}

const helpersOf = ({ box }) =>
  box.processes().filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('helper.cjs')
    } catch {
      return false // It has just ended.
    }
  })

// A busy machine can make it late, so the benchmark measures how soon.
function expectResumed(request, resetsAt) {
  expect(request.at).toBeGreaterThanOrEqual(resetsAt)
  expect(sent(request)).toContain(PROMPT)
}

// Claude Code continues up to 90 s after the reset, so these stories start first.

test('Claude Code’s own wait is the only one to continue', async ({ user }) => {
  const me = await user({ hasPlan: true })
  me.script(planLimit('five_hour', 5), says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/continue automatically/)
  await claude.enter('/autoresume')
  await claude.shows(/Claude Code is waiting by itself/)
  await claude.shows(/Done\./, 140_000)
  await untilListed(me, ['finished'])
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).not.toContain(PROMPT)
})

test('its wait, armed from the menu on top of ours, sends nothing more', async ({ user }) => {
  const me = await user({ hasPlan: true, claude: { autoContinueAtUsageLimit: false } })
  me.script(planLimit('five_hour', 30), says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/shows other choices/)
  await claude.enter('/rate-limit-options')
  await claude.shows(/2\. Wait here/)
  claude.type('2')
  await claude.shows(/Done\./)
  await claude.shows(/did not run|already resumed/, 140_000)
  await untilListed(me, ['finished'])
  expect(me.work).toHaveLength(2)
})

test('when its wait ends without continuing, ours takes over', async ({ user }) => {
  const me = await user({ hasPlan: true })
  me.box.write({
    'veto/.claude-plugin/plugin.json': '{"name":"veto"}',
    'veto/hooks/hooks.json': '{"modules":["./veto.js"]}',
    'veto/hooks/veto.js': `export function register(on) {
      on('prompt.submit', ($, e, next) => e.origin.kind === 'auto-continuation' ? { drop: 'no' } : next(e))
    }`,
  })
  me.script(planLimit('five_hour', 5), says('Done.'))
  const claude = await me.open(['--plugin-dir', `${me.box.home}/veto`])
  await claude.enter('fix the parser')
  await claude.shows(/did not run[^]*Done\./, 150_000)
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).toContain(PROMPT)
})

test("an API key's limit and an outage are each resumed once", async ({ user }) => {
  const me = await user({ settings: { autoresume: { backoff: ['1s'] } } })
  const limit = keyLimit(3)
  me.script(limit, says('Parser fixed.'), overloaded(), says('Lexer fixed.'))
  const claude = await me.open(['fix the parser'])
  await claude.shows(/Parser fixed/)
  expectResumed(me.work[1], limit.resetsAt)

  await claude.enter('fix the lexer')
  await claude.shows(/Lexer fixed/)
  await untilListed(me, ['finished'])
  expect(me.work).toHaveLength(4)
  expect(claude.screen()).not.toContain('⏳')
})

test('a wait outlives a killed helper and an update, keeps a draft, and obeys other processes', async ({
  user,
}) => {
  const me = await user({ installs: false })
  const plugin = `${me.box.home}/plugin`
  cpSync(PLUGIN, plugin, { recursive: true })
  me.script(keyLimit(600), says('Done.'))
  const claude = await me.open(['--plugin-dir', plugin])
  expect(helpersOf(me)).toEqual([])
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  for (const end of [
    (pid) => process.kill(pid, 'SIGKILL'),
    () => {
      // Claude Code reloads only what has changed.
      appendFileSync(`${plugin}/hooks/register.js`, '// Updated\n')
      return claude.enter('/reload-plugins')
    },
  ]) {
    const [{ owner }] = await untilListed(me, ['waiting'])
    await end(helpersOf(me)[0])
    await until(async () => (await untilListed(me, ['waiting']))[0].owner !== owner)
    await until(() => helpersOf(me).length === 1)
  }
  await claude.enter('/autoresume')
  await claude.shows(/autoresume · enabled · waiting[^]*⏳/)
  claude.type('my draft')
  await claude.shows(/❯\smy draft/)
  await resumeFromOutside(me)
  await claude.shows(/Done\.[^]*❯\smy draft/)
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).not.toMatch(/autoresume|limit hit|⏳|my draft|hasPinned/)
})

test('a message, /clear and quitting each end a wait, and nothing fires on reopening', async ({
  user,
}) => {
  const me = await user()
  const limit = keyLimit(600)
  me.script(limit, says('Noted.'), limit, says('Hello.'), limit, says('Printer fixed.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  await claude.enter('never mind')
  await claude.shows(/wait cancelled · you sent a message/)
  await claude.shows(/Noted/)
  expect(claude.screen()).not.toContain('⏳')

  await claude.enter('fix the lexer')
  await claude.shows(/⏳/)
  await claude.enter('/clear')
  await until(() => !claude.screen().includes('⏳') && helpersOf(me).length === 0)
  await claude.enter('hello')
  await claude.shows(/Hello\./)

  await claude.enter('fix the printer')
  await claude.shows(/⏳/)
  await claude.quit()
  await until(() => helpersOf(me).length === 0)
  const reopened = await me.open(['--continue'])
  await untilListed(me, ['stopped', 'stopped'])
  expect(helpersOf(me)).toEqual([])

  // Nor does a move to the background bring the wait back.
  await reopened.moveToBackground()
  await reopened.enter('/autoresume')
  await reopened.shows(/autoresume · enabled/)
  expect(reopened.screen()).not.toMatch(/enabled · waiting|⏳/)
  expect(me.work).toHaveLength(5)
  await reopened.enter('/autoresume now')
  await reopened.shows(/Printer fixed/)
})

test('a weekly limit waits without its menu, and comes forward when `run` is served', async ({
  user,
}) => {
  const notify = { command: ['sh', '-c', 'cat >> ~/notified'] }
  const me = await user({ hasPlan: true, settings: { notify } })
  me.script(planLimit('seven_day', DAYS_3), says('Done.'))
  const claude = await me.open(['--model', 'sonnet'])
  await claude.enter('fix the parser')
  await claude.shows(/weekly limit hit[^]*shows other choices/)
  expect(claude.screen()).not.toContain('What do you want to do?')
  await claude.enter('/rate-limit-options')
  await claude.shows(/What do you want to do\?/)
  await claude.press('Escape')

  const summary = { host: 'claude', cwd: me.cwd, state: 'waiting', task: 'Fix the parser.' }
  expect(await listAgents(folderOf(me))).toMatchObject([summary])
  await me.turnkeeper('run', '--', 'claude', '-p', '--model', 'sonnet', 'hello')
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(3)
  expect(sent(me.work[2])).toContain(PROMPT)
  await until(() => me.read('notified').includes('finished'))
})

test('an interactive session and `run` on one login resume as one queue', async ({ user }) => {
  const me = await user()
  const [limit, asked] = [keyLimit(5), []]
  const bothLimited = (response) =>
    asked.push(response) === 2 && asked.forEach((each) => limit(each))
  const slowly = (...request) => void sleep(2000).then(() => says('Done.')(...request))
  me.script(bothLimited, bothLimited, slowly)
  const claude = await me.open()
  await claude.enter('fix the parser')
  await until(() => helpersOf(me).length === 1)
  await me.turnkeeper('run', '--', 'claude', '-p', 'fix the lexer')
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(4)
  expect(me.work[3].at - me.work[2].at).toBeGreaterThan(2000)
})

test('a wait follows its session to the background, which is pinned until it is kept', async ({
  user,
}) => {
  const me = await user()
  me.script(keyLimit(600), says('Parser fixed.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)

  // However long the old helper takes to see the move, the new one has the wait.
  const [old] = helpersOf(me)
  process.kill(old, 'SIGSTOP')
  await claude.moveToBackground()
  await claude.shows(/wait has moved here[^]*⏳/)
  process.kill(old, 'SIGCONT')
  const [job] = await until(() => pinsOf(me).length > 0 && pinsOf(me))
  const [{ task, owner }] = await untilListed(me, ['waiting'])
  expect(task).toBe('Fix the parser.')

  // Claude Code does the same after an update.
  await me.command('claude', 'respawn', job)
  await until(async () => (await untilListed(me, ['waiting']))[0].owner !== owner)
  await until(() => pinsOf(me).includes(job))
  await resumeFromOutside(me)
  await untilListed(me, ['finished'])
  await until(() => pinsOf(me).length === 0)
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).toContain('fix the parser')
})

test('a move drops Claude Code’s own wait, so ours takes over, until the session is stopped', async ({
  user,
}) => {
  const me = await user({ hasPlan: true })
  me.script(planLimit('five_hour', 600))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/continue automatically/)
  await untilListed(me, ['waiting'])
  await claude.enter('/background')
  const [job] = await until(() => pinsOf(me).length > 0 && pinsOf(me))
  await untilListed(me, ['waiting'])

  await me.command('claude', 'stop', job)
  await untilListed(me, ['stranded'])
  await until(() => pinsOf(me).length === 0)
  const reopened = await me.open(['attach', job])
  await reopened.enter('/autoresume')
  await reopened.shows(/autoresume · enabled/)
  expect(reopened.screen()).not.toMatch(/enabled · waiting|⏳/)
  expect(me.work).toHaveLength(1)
})

test('the reserve pauses unattended work between tool calls, until the reset', async ({ user }) => {
  const me = await user({
    hasPlan: true,
    claude: { autoContinueAtUsageLimit: false },
    settings: { autoresume: { reserve: 10 } },
  })
  const limit = planLimit('seven_day', 2)
  let resetsAt
  const nearlySpent = (...request) => {
    resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 12_000
    using({ percent: 95, resetsAt }, runs('echo ran-it'))(...request)
  }
  me.script(limit, nearlySpent, says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/reserve/)
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(3)
  expectResumed(me.work[1], limit.resetsAt)
  expect(me.work[2].at).toBeGreaterThan(resetsAt)
  expect(sent(me.work[2])).toMatch(/"tool_result"[^}]*ran-it/)
})

test('headless runs and Paseo’s agents are left alone', async ({ user }) => {
  const me = await user()
  me.script(keyLimit(600))
  await expect(me.command('claude', '-p', 'fix the lexer')).rejects.toThrow()
  const claude = await me.open([], { PASEO_AGENT_ID: 'agent' })
  await claude.enter('fix the parser')
  await claude.shows(/Rate limit exceeded/)
  await claude.enter('/autoresume')
  await claude.shows(/Unknown command/)
  expect(helpersOf(me)).toEqual([])
  expect(await listAgents(folderOf(me))).toEqual([])
})

test('Escape ends Claude Code’s wait and ours, and so does a rewind', async ({ user }) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['10m'] } } })
  me.script(
    planLimit('five_hour', 600),
    planLimit('seven_day', DAYS_3),
    says('Ready.'),
    overloaded(),
  )
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/continue automatically/)
  await claude.press('Escape')
  await claude.shows(/Automatic continue cancelled/)
  await claude.enter('/autoresume now')
  await claude.shows(/shows other choices/)
  expect(claude.screen()).not.toContain('5-hour limit hit')

  await claude.enter('/rate-limit-options')
  await claude.shows(/2\. Wait here/)
  claude.type('2')
  await claude.shows(/esc to cancel[^]*mode on/)
  await claude.press('Escape')
  await claude.shows(/turnkeeper: ■ wait cancelled · as you asked/)

  await claude.enter('are you there')
  await claude.shows(/Ready\./)
  await claude.enter('fix the lexer')
  await claude.shows(/⏳/)
  await claude.enter('/rewind')
  await claude.shows(/Restore[^]*fix the lexer/)
  await claude.pressUntil('Up', /❯ fix the lexer[^]*\(current\)/)
  await claude.pressUntil('Enter', /Restore conversation/)
  await claude.pressUntil('Enter', /^❯\sfix the lexer\n─/m)
  await resumeFromOutside(me)
  await claude.shows(/went on/)
  expect(me.work).toHaveLength(4)
})

test('unattended work stops at paid extra usage, and a permission shows in the status', async ({
  user,
}) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['1s'] } } })
  const spent = { percent: 100, resetsAt: Date.now() + 3_600_000, paid: true }
  me.script(overloaded(), using(spent, runs('touch made')), says('Done.'))
  const claude = await me.open(['--permission-mode', 'default'])
  await claude.enter('fix the parser')
  await claude.shows(/Do you want to proceed/)
  await until(async () => (await listAgents(folderOf(me)))[0].state === 'needs-you')
  await claude.press('Enter')
  await claude.shows(/paidOverage/)
  await untilListed(me, ['waiting'])
  expect(me.work).toHaveLength(2)
})

test.for([
  ['that its parent waits for', delegates('Look into it')],
  [
    'in the background',
    calls('Agent', { description: 'Do it', prompt: 'Look into it', run_in_background: true }),
  ],
])('a subagent %s stops at paid extra usage too', async ([, starts], { user }) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['1s'] } } })
  const resets = []
  me.script(overloaded(), starts, (response, request) => {
    if (sent(request).includes('fix the parser')) return says('Started.')(response, request)
    resets.push(Math.ceil(Date.now() / 1000) * 1000 + 15_000)
    using({ percent: 100, resetsAt: resets[0], paid: true }, runs('sleep 3'))(response, request)
  })
  const claude = await me.open(['--permission-mode', 'default', '--allowedTools', 'Bash,Agent'])
  await claude.enter('fix the parser')
  await claude.shows(/paused.*paidOverage/)
  const told = await until(() => me.work.find((each) => sent(each).includes('is not finished')))
  expectResumed(told, resets[0])
  expect(resets).toHaveLength(1)
})

test('with no shared folder it resumes, and a `!` command is the user’s own turn', async ({
  user,
}) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['1s'] } } })
  me.box.write({ '.local/state/turnkeeper': 'not a folder' })
  const spent = { percent: 100, resetsAt: Date.now() + 3_600_000, paid: true }
  me.script(overloaded(), using(spent, says('Parser fixed.')), using(spent, says('Seen.')))
  const claude = await me.open(['fix the parser'])
  await claude.shows(/Parser fixed/)
  claude.type('!')
  await claude.shows(/^!/m)
  claude.type('echo hi')
  await claude.shows(/^!\secho hi/m)
  await claude.pressUntil('Enter', /Seen\./)
})

test('the reply that fills a window is no consent to pay', async ({ user }) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['1s'] } } })
  const full = { percent: 100, resetsAt: Date.now() + 3_600_000 }
  me.script(using(full, runs('echo ran-it')), overloaded(), says('Paid for.'))
  const claude = await me.open(['--permission-mode', 'default', 'fix the parser'])
  await claude.shows(/paidOverage/)
  await until(async () => (await listAgents(folderOf(me)))[0]?.resumeAt >= full.resetsAt)
  expect(me.work).toHaveLength(2)
})

test('a further reply is consent, so an outage is then retried', async ({ user }) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['1s'] } } })
  const paid = using({ percent: 100, resetsAt: Date.now() + 3_600_000, paid: true }, runs('echo a'))
  me.script(paid, paid, overloaded(), paid, says('Paid for.'))
  const claude = await me.open(['--permission-mode', 'default', 'fix the parser'])
  await claude.shows(/Paid for\./)
  expect(me.work).toHaveLength(5)
})

test('a login by token shares its account with `run`, and not with another token', async ({
  user,
}) => {
  const me = await user({ hasPlan: true })
  me.script(planLimit('seven_day', DAYS_3), keyLimit(3), says('Done.'))
  await (await me.open(['one'], { CLAUDE_CODE_OAUTH_TOKEN: 'dummy-1' })).shows(/limit hit/)
  await (await me.open(['two'], { CLAUDE_CODE_OAUTH_TOKEN: 'dummy-2' })).shows(/Done\./)
  await untilListed(me, ['waiting', 'finished'])
  expect(me.work).toHaveLength(3)

  const { turnkeeper } = commandsWith({
    cwd: me.cwd,
    env: { ...me.box.env, CLAUDE_CODE_OAUTH_TOKEN: 'dummy-1' },
  })
  await turnkeeper('run', '--', 'claude', '-p', 'three')
  await untilListed(me, ['finished', 'finished', 'finished'])
})

test('Claude Code finds nothing wrong with the plugin', async ({ user }) => {
  const { command } = await user({ installs: false })
  const said = await command('claude', 'plugin', 'validate', fileURLToPath(PLUGIN))
  expect(JSON.stringify(said)).toContain('Validation passed')
})

test('without Node the mod says so, and Claude Code works on', async ({ user }) => {
  const me = await user()
  me.box.write({ 'old/node': '#!/bin/sh\necho "SyntaxError: too old" >&2\nexit 1\n' })
  chmodSync(`${me.box.home}/old/node`, 0o755)
  const claude = await me.open([], { PATH: `${me.box.home}/old:${me.box.env.PATH}` })
  await claude.enter('fix the parser')
  await claude.shows(/Done\./)
  await claude.shows(/needs Node 20.19 or later on the PATH · SyntaxError: too old/)
})
