import { defaultRecapSettings } from '../../core/index.ts'
import { createQuota, createRecapper } from '../../ports/public.ts'
import { fakeClock, memoryStore, settle } from '../../adapters/node/testing.ts'

export const HAIKU = { provider: 'claude', model: 'haiku' }
export const LUNA = { provider: 'codex', model: 'gpt-6-luna' }

export const chat = (exchanges) =>
  Array.from({ length: exchanges }, (_, n) => [
    { kind: 'user', text: `request ${n + 1}` },
    { kind: 'assistant', text: `answer ${n + 1}` },
  ]).flat()

/** A recapper on a scripted host. Tests change `settings`, `agent`, `offer` and `answer` freely. */
export function recapWorld(
  settings = {},
  { store = memoryStore(), clock = fakeClock(), shared } = {},
) {
  let turns = 0
  const world = {
    clock,
    store,
    settings: { ...defaultRecapSettings, automatic: true, ...settings },
    agent: { provider: 'claude', model: 'opus', items: chat(3) },
    offer: { models: [HAIKU, LUNA] },
    answer: async () => ({ kind: 'reply', text: `Recap ${world.requests.length}.` }),
    usage: [],
    requests: [],
    lines: [],
    views: [],
    /** Ends a turn, and lets its quiet time pass. */
    async turn(id = 'a', ending = 'finished') {
      world.recapper.turnEnded(id, `turn ${++turns}`, ending)
      await clock.advance(world.settings.quietSeconds * 1000)
      await settle()
      return world.recapper.view(id)
    },
    /** Makes every answer wait for the test. Returns the list of functions that give them. */
    holdAnswers() {
      const held = []
      world.answer = () =>
        new Promise((resolve) => held.push(() => resolve({ kind: 'reply', text: 'Held.' })))
      return held
    },
  }
  world.host = {
    settings: () => world.settings,
    conversation: async () => world.agent,
    models: async () => world.offer,
    onRecap: (id, recap) => world.lines.push({ id, recap }),
    onChange: (_, view) => world.views.push(view),
  }
  const complete = (request) => {
    world.requests.push(request)
    return world.answer(request)
  }
  const quota = createQuota({ clock, shared, usage: async () => world.usage })
  world.recapper = createRecapper({ host: world.host, complete, clock, store, quota })
  return world
}
