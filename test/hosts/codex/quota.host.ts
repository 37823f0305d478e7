import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { subscribe, using } from '../cli/support/plan.js'
import { inTurn, runs, says } from '../cli/support/provider.js'
import { isSubagent, limitOf, RESUMING, spawnsSubagent, stopped } from './stories.js'
import { eventually, promptsIn, userOfCodex } from './terminal.js'

const withSettings = (settings) => (box) =>
  box.write({ '.config/turnkeeper/settings.json': JSON.stringify(settings) })

/** Each request calls this tool and reports this window, until that resets. */
function spending(window, tool) {
  const reply = (...call) => {
    reply.at ??= Math.ceil(Date.now() / 1000 + 12) * 1000
    const step = using({ ...window, resetsAt: reply.at }, tool)
    ;(Date.now() < reply.at ? step : says('All done.'))(...call)
  }
  return reply
}

const PAID = { percent: 100, paid: true }

test.each([
  ['past the reserve', [], { reserve: 10 }, { percent: 96 }, /the last 10% of the allowance/],
  ['paid', ['--no-daemon'], {}, PAID, /paidOverage/],
])(
  'no request, even a subagent’s, follows a reply that is %s, until the reset %j',
  async (_, args, autoresume, window, why) => {
    const reply = spending(window, spawnsSubagent)
    const user = await userOfCodex([limitOf(3), reply], withSettings({ autoresume }))
    const codex = await stopped(user, args)
    await codex.shows('All done.')

    await eventually(() => user.requests.filter(isSubagent)).toHaveLength(1)
    expect(user.requests).toHaveLength(4)
    expect(user.requests[2].at).toBeGreaterThanOrEqual(reply.at)
    await codex.enter('thanks')
    await codex.shows(why)
  },
)

test("a subagent's own paid reply holds it, and quitting then ends it", async () => {
  const paid = using({ ...PAID, resetsAt: Date.now() + 3_600_000 }, runs('true'))
  const parent = inTurn(limitOf(3), spawnsSubagent, says('Left it digging.'))
  const reply = (response, request) => (isSubagent(request) ? paid : parent)(response, request)
  const user = await userOfCodex([reply])
  const codex = await stopped(user)
  const hooks = () => user.pidsOf(/hook\.cjs/)
  await eventually(() => user.requests.filter(isSubagent)).toHaveLength(1)
  await eventually(hooks).not.toEqual([])
  await codex.quit()
  await eventually(user.watchers).toEqual([])
  await eventually(hooks).toEqual([])
  expect(user.requests.filter(isSubagent)).toHaveLength(1)
})

test('without its daemon, a message ends a pause, and a command does not', async () => {
  const paid = using({ ...PAID, resetsAt: Date.now() + 3_600_000 }, runs('true'))
  const user = await userOfCodex([limitOf(3), paid, runs('true'), says('As you wish.')])
  const codex = await stopped(user, ['--no-daemon'])
  await eventually(() => user.requests).toHaveLength(2)
  await eventually(user.states).toEqual(['waiting'])
  await codex.press('!')
  await codex.enter('echo aside')
  await codex.shows('You ran echo aside')
  await codex.enter('/goal')
  // The watcher looks every two seconds.
  await sleep(3000)
  expect(user.requests).toHaveLength(2)
  await codex.enter('go on')
  await codex.shows('As you wish.')
  expect(promptsIn(user.requests.at(-1))).toEqual(['work', RESUMING, 'go on'])
  await eventually(user.states).toEqual(['finished'])
})

test('a paused turn stays paused when its watcher is killed, until Escape', async () => {
  const paid = using({ ...PAID, resetsAt: Date.now() + 3_600_000 }, runs('true'))
  const user = await userOfCodex([limitOf(3), paid, says('As you wish.')])
  const codex = await stopped(user, ['--no-daemon'])
  await eventually(() => user.requests).toHaveLength(2)
  await eventually(user.states).toEqual(['waiting'])
  await codex.shows('Waiting for turnkeeper')
  for (const pid of await user.watchers()) process.kill(pid, 'SIGKILL')
  await sleep(3000)
  await codex.press('Escape')
  await eventually(() => user.pidsOf(/hook\.cjs/)).toEqual([])
  expect(user.requests).toHaveLength(2)
  await codex.enter('go on')
  await codex.shows('As you wish.')
})

test.each([
  [1, /held until .* paid for/],
  [2, 'All done.'],
])('after %i replies at a full window in the user’s turn, an outage shows %s', async (n, shown) => {
  const paid = using({ ...PAID, resetsAt: Date.now() + 3_600_000 }, runs('sleep 1'))
  // A real model takes longer than the watcher's tenth of a second.
  const slow = (...call) => sleep(1000).then(() => paid(...call))
  const own = inTurn(...Array(n).fill(slow), (response) => response.writeHead(500).end())
  const reply = (response, request) =>
    (promptsIn(request).length === 1 ? own : says('All done.'))(response, request)
  const user = await userOfCodex([reply], withSettings({ autoresume: { backoff: ['2s'] } }))
  const codex = await user.open()
  await codex.enter('work')
  await eventually(codex.screen, 120_000).toMatch(shown)
})

test("an outage is retried, and paid replies go on with `paidOverage` and in the user's turn", async () => {
  let isDown = true
  const paid = using({ ...PAID, resetsAt: Date.now() + 3_600_000 }, runs('true'))
  const steps = inTurn(paid, says('All done.'), paid, says('Done again.'))
  const reply = (response, request) => {
    isDown &&= promptsIn(request).length === 1
    return isDown ? response.writeHead(500).end() : steps(response, request)
  }
  const autoresume = { backoff: ['2s'], paidOverage: true }
  const user = await userOfCodex([reply], withSettings({ autoresume }))
  const codex = await user.open()
  await codex.enter('work')
  await codex.shows(/If Codex gives up: .* retry in 2s/)
  await eventually(codex.screen, 120_000).toMatch('All done.')
  expect(promptsIn(user.requests.at(-1))).toEqual(['work', '▶ resuming after a provider error'])

  withSettings({ autoresume: { reserve: 10 } })(user.box)
  await codex.enter('again')
  await codex.shows('Done again.')
})

test("a wait comes forward once Codex's usage call shows room", async () => {
  const user = await userOfCodex([limitOf(3600), says('All done.')], (box) => {
    subscribe(box).usage = { percent: 3, resetsAt: Date.now() + 18_000_000 }
    // The interface does not start until it knows where the login's requests may go.
    const { other } = box.provider
    const account = {
      id: 'dummy',
      workspace_backend_origin: box.url.replace('http', 'https'),
      account_routing_override: 'NO_CONSTRAINT',
    }
    box.provider.other = (incoming, response) =>
      incoming.url.endsWith('/accounts/check')
        ? response.end(JSON.stringify({ accounts: [account] }))
        : other(incoming, response)
  })
  const codex = await user.open()
  await codex.enter('work')
  await codex.shows('All done.')
  expect(user.requests.map(promptsIn)).toEqual([['work'], ['work', RESUMING]])
})
