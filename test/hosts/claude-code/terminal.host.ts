import { chmodSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test as base } from 'vitest'
import { sharedFolder, systemClock as clock } from '../../../adapters/node/index.ts'
import { askOwner, listAgents } from '../../../ports/public.ts'
import { using } from '../cli/support/plan.js'
import { runs, says } from '../cli/support/provider.js'
import { keyLimit, overloaded, planLimit } from './replies.js'
import { createUser, until } from './terminal.js'

const DAYS_3 = 3 * 86_400
const PROMPT = 'resuming after'

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  user: async ({}, use) => {
    let user
    await use(async (options) => (user = await createUser(options)))
    await user?.close()
  },
})

const sent = ({ json }) => JSON.stringify(json.messages)
const folderOf = ({ box }) => sharedFolder(`${box.home}/.local/state/turnkeeper`)
const past = (time) => sleep(Math.max(0, time - Date.now()))

const helpersOf = ({ box }) =>
  box.processes().filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('helper.cjs')
    } catch {
      return false // It has just ended.
    }
  })

function expectOnTime(request, resetsAt) {
  expect(request.at).toBeGreaterThanOrEqual(resetsAt)
  expect(request.at).toBeLessThan(resetsAt + 3000)
  expect(sent(request)).toContain(PROMPT)
}

test("an API key's limit and an outage are each resumed once, and a draft is kept", async ({
  user,
}) => {
  const me = await user({ settings: { autoresume: { backoff: ['3s'] } } })
  const limit = keyLimit(8)
  me.script(limit, says('Parser fixed.'), overloaded(), says('Lexer fixed.'))
  const claude = await me.open()
  expect(helpersOf(me)).toEqual([])
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  await claude.enter('/autoresume')
  await claude.shows(/autoresume · enabled · waiting/)
  claude.type('my draft')
  await claude.shows(/Parser fixed[^]*❯\smy draft/)
  expectOnTime(me.work[1], limit.resetsAt)
  expect(sent(me.work[1])).not.toMatch(/autoresume|limit hit|⏳|my draft/)

  await claude.press('Enter')
  await claude.shows(/Lexer fixed/)
  await sleep(2000)
  expect(me.work).toHaveLength(4)
  expect(claude.screen()).not.toContain('⏳')
})

test('a message, /clear and quitting each end a wait, and nothing fires on reopening', async ({
  user,
}) => {
  const me = await user()
  const [first, second, third] = [keyLimit(600), keyLimit(600), keyLimit(8)]
  me.script(first, says('Noted.'), second, says('Hello.'), third, says('Unasked.'))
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
  await past(third.resetsAt + 4000)
  expect(me.work).toHaveLength(5)
  expect((await listAgents(folderOf(me))).map(({ state }) => state)).toEqual(['stopped', 'stopped'])

  await reopened.enter('/autoresume now')
  await reopened.shows(/Unasked/)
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
  const limit = keyLimit(15)
  const slowly = (...request) => void sleep(2000).then(() => says('Done.')(...request))
  me.script(limit, limit, slowly)
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  await me.turnkeeper('run', '--', 'claude', '-p', 'fix the lexer')
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(4)
  expect(me.work[3].at - me.work[2].at).toBeGreaterThan(2000)
})

test('a wait outlives a reload and a killed helper, and obeys other processes', async ({
  user,
}) => {
  const me = await user()
  me.script(keyLimit(600), says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  for (const end of [
    (pid) => process.kill(pid, 'SIGKILL'),
    () => claude.enter('/reload-plugins'),
  ]) {
    await end(helpersOf(me)[0])
    await sleep(2000)
    await until(() => helpersOf(me).length === 1)
    await claude.shows(/⏳/)
  }
  const shared = folderOf(me)
  const waiting = await until(async () =>
    (await listAgents(shared)).find(({ state }) => state === 'waiting'),
  )
  await askOwner({ clock, shared }, waiting, 'continue')
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(2)
})

test('a wait follows its session to the background, and is kept once', async ({ user }) => {
  const me = await user()
  me.script(keyLimit(600), says('Parser fixed.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/⏳/)
  await claude.press('Left')
  await claude.shows(/moved to the background/)
  await claude.press('Enter')
  await claude.shows(/wait has moved here[^]*⏳/)
  const shared = folderOf(me)
  const agents = await until(async () => {
    const listed = await listAgents(shared)
    return listed.length > 0 && listed
  })
  expect(agents).toMatchObject([{ state: 'waiting', task: 'Fix the parser.' }])
  await askOwner({ clock, shared }, agents[0], 'continue')
  await claude.shows(/Parser fixed/)
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).toContain('fix the parser')
})

test('the reserve pauses unattended work between tool calls, until the reset', async ({ user }) => {
  const me = await user({
    hasPlan: true,
    claude: { autoContinueAtUsageLimit: false },
    settings: { autoresume: { reserve: 10 } },
  })
  const limit = planLimit('seven_day', 6)
  let resetsAt
  const nearlySpent = (...request) => {
    resetsAt = Math.ceil(Date.now() / 1000) * 1000 + 8000
    using({ percent: 95, resetsAt }, runs('echo ran-it'))(...request)
  }
  me.script(limit, nearlySpent, says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/reserve/)
  await claude.shows(/Done\./)
  expect(me.work).toHaveLength(3)
  expectOnTime(me.work[1], limit.resetsAt)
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
  await sleep(2000)
  expect(helpersOf(me)).toEqual([])
  expect(await listAgents(folderOf(me))).toEqual([])
})

test('Escape ends Claude Code’s wait and ours, and so does a rewind', async ({ user }) => {
  const me = await user({ hasPlan: true, settings: { autoresume: { backoff: ['10s'] } } })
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
  for (const key of ['Up', 'Enter', 'Enter']) await sleep(700).then(() => claude.press(key))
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
  await sleep(1000)
  expect(me.work).toHaveLength(2)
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

// Claude Code continues up to 90 s after the reset, so these wait side by side.

test.concurrent('Claude Code’s own wait is the only one to continue', async ({ user }) => {
  const me = await user({ hasPlan: true })
  me.script(planLimit('five_hour', 5), says('Done.'))
  const claude = await me.open()
  await claude.enter('fix the parser')
  await claude.shows(/continue automatically/)
  await claude.enter('/autoresume')
  await claude.shows(/Claude Code is waiting by itself/)
  await claude.shows(/Done\./, 140_000)
  await sleep(3000)
  expect(me.work).toHaveLength(2)
  expect(sent(me.work[1])).not.toContain(PROMPT)
})

test.concurrent(
  'its wait, armed from the menu on top of ours, sends nothing more',
  async ({ user }) => {
    const me = await user({ hasPlan: true, claude: { autoContinueAtUsageLimit: false } })
    me.script(planLimit('five_hour', 20), says('Done.'))
    const claude = await me.open()
    await claude.enter('fix the parser')
    await claude.shows(/shows other choices/)
    await claude.enter('/rate-limit-options')
    await claude.shows(/2\. Wait here/)
    claude.type('2')
    await claude.shows(/Done\./)
    await claude.shows(/did not run|already resumed/, 140_000)
    await sleep(3000)
    expect(me.work).toHaveLength(2)
  },
)

test.concurrent('when its wait ends without continuing, ours takes over', async ({ user }) => {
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
