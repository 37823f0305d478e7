// A simulated day: eight agents in eight processes on one account, with and without a shared folder.
import { defaultResumeSettings } from 'turnkeeper'
import { createTurnkeeper } from 'turnkeeper/ports'
import { fakeClock, memoryFolder } from 'turnkeeper/testing'
import { report } from './measure.js'

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000]
const SEEDS = [1, 2, 3, 4, 5]
const AGENTS = 8
const route = { account: 'account', provider: 'provider', model: 'model' }

const randomFrom = (seed) => {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0
  return (least, most) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return Math.round(least + ((most - least) * state) / 2 ** 32)
  }
}

/** When the provider refuses, and which agents' hosts are told until when. */
function troublesOf(between, start) {
  const trouble = (name, hour, minutes, more) => {
    const from = start + hour * HOUR + between(0, HOUR)
    const until = from + between(...minutes) * MINUTE
    return { name, from, until, stated: until, tells: () => false, status: 429, ...more }
  }
  const lifted = trouble('lifted early', 15, [40, 80], { tells: () => true })
  return [
    trouble('a time for all', 1, [60, 150], { tells: () => true }),
    trouble('a time for half', 6, [60, 150], { tells: (agent) => agent % 2 === 0 }),
    trouble('no time', 11, [30, 90]),
    { ...lifted, stated: lifted.from + 3 * HOUR },
    trouble('an outage', 20, [15, 45], { status: 529 }),
  ]
}

const failureOf = ({ status, stated, tells }, agent, now) => ({
  status,
  text: status === 429 ? 'Rate limit reached' : 'Overloaded',
  headers: tells(agent) ? { 'retry-after': `${Math.ceil((stated - now) / SECOND)}` } : {},
})

/** Counts refused requests, and the minutes that agents stood stopped while the provider served. */
async function day(seed, isShared) {
  const clock = fakeClock()
  const [start, folder] = [clock.now(), memoryFolder()]
  const troubles = troublesOf(randomFrom(seed), start)
  const tally = troubles.map(({ name }) => ({ name, first: 0, again: 0, idle: 0 }))
  const troubleAt = (at) => troubles.findIndex(({ from, until }) => from <= at && at < until)
  const pass = (ms) => new Promise((resolve) => clock.after(ms, resolve))
  const stopped = new Set()

  async function work(agent) {
    const [name, between] = [`agent-${agent}`, randomFrom(seed * 100 + agent)]
    let wake
    const engine = createTurnkeeper({
      clock,
      shared: isShared ? folder() : undefined,
      settings: () => ({ ...defaultResumeSettings, automatic: true }),
      host: {
        look: async () => ({ status: 'idle', since: 'nothing' }),
        send: async () => wake('turnkeeper'),
      },
    })
    const end = (outcome, items = []) =>
      engine.turnEnded(name, `${clock.now()}`, route, {
        items,
        outcome,
        endedAt: clock.now(),
        zone: 'UTC',
      })

    // Every two to four hours the user gives a new task, or tells a stopped agent to go on.
    void (async () => {
      for (await pass(between(0, 10 * MINUTE)); ; await pass(between(2 * HOUR, 4 * HOUR)))
        wake('user')
    })()

    const pace = randomFrom(seed * 1000 + agent)
    for (let left = 0; ;) {
      const by = await new Promise((resolve) => (wake = resolve))
      stopped.delete(agent)
      let isResume = by === 'turnkeeper'
      await engine.turnStarted(name, by)
      left ||= pace(60, 180)
      for (; left > 0; left--) {
        await engine.requesting(name)
        const index = troubleAt(clock.now())
        await pass(index < 0 ? pace(5 * SECOND, 25 * SECOND) : SECOND)
        if (index >= 0) {
          tally[index][isResume ? 'again' : 'first']++
          stopped.add(agent)
          void end({ kind: 'failed', failure: failureOf(troubles[index], agent, clock.now()) })
          break
        }
        isResume = false
        await engine.replied(name, route)
        await pass(pace(10 * SECOND, 80 * SECOND))
      }
      if (left === 0) void end({ kind: 'completed' }, [{ kind: 'assistant', text: 'Done.' }])
    }
  }

  for (let agent = 0; agent < AGENTS; agent++) void work(agent)
  const STEP = 10 * SECOND
  while (clock.now() < start + 24 * HOUR) {
    await clock.advance(STEP)
    const last = troubles.findLastIndex(({ from }) => from <= clock.now())
    if (last >= 0 && troubleAt(clock.now()) < 0) tally[last].idle += (stopped.size * STEP) / MINUTE
  }
  return tally
}

const days = async (isShared) =>
  (await Promise.all(SEEDS.map((seed) => day(seed, isShared)))).flat()
const [shared, alone] = [await days(true), await days(false)]

const compare = (label, unit, count) => {
  const perDay = (rows) => rows.reduce((sum, row) => sum + count(row), 0) / SEEDS.length
  report(`${label}, shared / unshared`, perDay(shared), perDay(alone), unit)
}

compare('refused requests', 'a day', ({ first, again }) => first + again)
compare('  of work under way, or begun by the user', 'a day', ({ first }) => first)
compare('  of resumes', 'a day', ({ again }) => again)
compare('idle minutes', 'a day', ({ idle }) => idle)
for (const name of new Set(alone.map((row) => row.name))) {
  compare(`${name}: refused resumes`, 'a day', (row) => (row.name === name ? row.again : 0))
  compare(`${name}: idle minutes`, 'a day', (row) => (row.name === name ? row.idle : 0))
}
