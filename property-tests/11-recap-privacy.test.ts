import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { recapWorld } from '../test/ports/recap-world.ts'

const RUNS = { seed: 11, numRuns: 300 }

/** Marks whatever must not be sent. A secret is made of it, so even a cut one would show. */
const PRIVATE = 'Zq9'

const secret = fc
  .constantFrom('sk-ant-api03-', 'ghp_', 'AIza', 'xoxb-', 'API_KEY=', 'password: ', 'Bearer ')
  .map((start) => start + PRIVATE.repeat(12))

const filler = fc.oneof(
  fc.lorem(),
  fc.nat(2500).map((words) => 'word '.repeat(words)),
  fc.constant('修复 "@$\\'),
)
const text = fc
  .array(fc.oneof(filler, secret), { minLength: 1, maxLength: 4 })
  .map((parts) => `said ${parts.join(' ')}`)

// A careless host leaves its own fields on the items.
const item = fc.oneof(
  fc.record({ kind: fc.constantFrom('user', 'assistant', 'error'), text }),
  fc.constant({
    kind: 'tool',
    name: PRIVATE,
    status: 'completed',
    files: [PRIVATE],
    text: PRIVATE,
  }),
  fc.constant({ kind: 'thought', text: PRIVATE }),
  text.map((text) => ({ kind: 'todos', todos: [{ text, status: 'in-progress' }] })),
)

test('law 11: a recap prompt holds no tool output, file content, reasoning or recognised secret', async () => {
  let redacted = 0
  const law = fc.asyncProperty(fc.array(item), text, text, async (items, title, reply) => {
    const world = recapWorld({ model: 'local' })
    Object.assign(world.agent, { title, items: [{ kind: 'user', text: 'said' }, ...items] })
    world.answer = async () => ({ kind: 'reply', text: reply })

    // Each recap is on offer to the next as the previous one, the local one too.
    await world.recapper.generate('a')
    world.settings.model = 'same-as-agent'
    await world.recapper.generate('a')
    await world.recapper.generate('a')

    expect(world.requests).toHaveLength(2)
    const sent = JSON.stringify(world.requests)
    expect(sent).toContain('said')
    expect(sent).not.toContain(PRIVATE)
    expect(sent).not.toContain('tool call')
    expect(await world.store.read('a')).not.toContain(PRIVATE)
    if (sent.includes('[redacted]')) redacted += 1
  })
  await fc.assert(law, RUNS)
  expect(redacted).toBeGreaterThan(150)
})

const model = fc
  .record({
    provider: fc.constantFrom('claude', 'codex', 'opencode', 'custom'),
    vendor: fc.constantFrom('', '', 'anthropic/', 'zen/'),
    name: fc.constantFrom('haiku', 'gpt-6-luna', 'minimax-m3', 'large'),
  })
  .map(({ provider, vendor, name }) => ({ provider, vendor, model: vendor + name }))

const situation = fc.record({
  agent: model,
  models: fc.array(model, { minLength: 6, maxLength: 14 }),
  metadata: fc.array(model, { maxLength: 2 }),
  choice: fc.oneof(fc.constantFrom('same-as-agent', 'same-as-agent', 'metadata', 'local'), model),
  fallback: fc.boolean(),
  failure: fc.constantFrom('failed', 'limited', 'not-installed', 'timed-out'),
})

test('law 11: a recap prompt goes only to an allowed provider, however many models fail', async () => {
  const grounds = { named: 0, own: 0, metadata: 0, fallback: 0 }
  const law = fc.asyncProperty(situation, async (given) => {
    const { agent, models, metadata, choice, fallback, failure } = given
    const setting = choice.provider ? `${choice.provider}/${choice.model}` : choice
    const world = recapWorld({ model: setting, fallback })
    Object.assign(world.agent, agent)
    world.offer = { models, metadata }
    world.answer = async () => ({ kind: failure })

    expect((await world.recapper.generate('a')).history).toMatchObject([{ writer: null }])

    for (const { provider, model } of world.requests) {
      const is = (other) => other.provider === provider && other.model === model
      const small = !model.endsWith('large')
      const chained = choice === 'same-as-agent' || choice === 'metadata'
      const vendor = model.replace(/[^/]*$/, '')
      const ground = Object.entries({
        named: is(choice),
        own: chained && small && provider === agent.provider && vendor === agent.vendor,
        metadata: chained && metadata.some(is) && !is(agent),
        fallback: chained && small && (fallback || choice === 'metadata'),
      }).find(([, holds]) => holds)
      expect(ground).toBeDefined()
      grounds[ground[0]] += 1
    }
  })
  await fc.assert(law, { ...RUNS, numRuns: 600 })
  expect(Math.min(...Object.values(grounds))).toBeGreaterThan(40)
})
