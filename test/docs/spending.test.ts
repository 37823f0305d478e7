import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { fakeClock } from '../../adapters/node/testing.ts'
import { defaultResumeSettings } from '../../core/index.ts'
import { createTurnkeeper } from '../../ports/public.ts'

/** For each row: whether a resume makes progress, and the delay in seconds that its stop states. */
const PROVIDERS = {
  'Is refused, with no time stated': [false, null],
  'Is refused, with a time that proves false': [false, 60],
  'Works until a 5-hour limit': [true, 5 * 3600],
  'Works until a weekly limit': [true, 7 * 86_400],
  'Works until a per-minute throttle': [true, 60],
}

async function resumesUnder([progressed, seconds]) {
  const clock = fakeClock()
  let sent = 0
  const engine = createTurnkeeper({
    clock,
    settings: () => ({ ...defaultResumeSettings, automatic: true }),
    host: { look: async () => ({ status: 'idle', since: 'nothing' }), send: async () => sent++ },
  })
  const text = `Usage limit reached.${seconds ? ` Try again in ${seconds}s.` : ''}`
  const turn = {
    items: [],
    outcome: { kind: 'failed', failure: { text } },
    progressed,
    zone: 'UTC',
  }
  const route = { account: 'me', provider: 'p', model: 'm' }

  await engine.turnStarted('a', 'user')
  for (let id = 0; id < 1000; id++) {
    const { wait } = await engine.turnEnded('a', String(id), route, {
      ...turn,
      endedAt: clock.now(),
    })
    if (!wait) break
    await clock.advance(wait.until - clock.now() + 1)
  }
  return sent
}

test('the manual’s table is the most that the defaults can spend', async () => {
  const page = readFileSync(new URL('../../docs/resuming.md', import.meta.url), 'utf8')
  const [table] = page.split('### The most that the defaults can spend')[1].split('\n#')
  const stated = [...table.matchAll(/^\| (.+?) +\| +(\d+) \|$/gm)].map(([, row, most]) => [
    row,
    Number(most),
  ])
  const played = []
  for (const [row, provider] of Object.entries(PROVIDERS))
    played.push([row, await resumesUnder(provider)])
  expect(stated).toEqual(played)
})
