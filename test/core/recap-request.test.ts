// What a recap's model is told, and which model that is.
import { expect, test } from 'vitest'
import { defaultRecapSettings, readRecapSettings } from '../../core/index.ts'
import { recapModels, recapPrompt } from '../../core/index.ts'
import { recapRoute } from '../../core/recap/models.ts'

const item = (kind) => (text) => ({ kind, text })
const [user, assistant, error] = ['user', 'assistant', 'error'].map(item)

const promptOf = (items) => recapPrompt({ provider: 'claude', items }, [], 8)
const recordOf = (items) => JSON.parse(promptOf(items).prompt.split('\n')[1])

test.for([
  ['who reads it', /coming back to a coding agent/],
  ['how much to write', /about 40 words/],
  ['to use the user’s language', /language of the user/],
  ['to claim nothing that is not shown', /only what the record shows/],
  ['to keep the goal of the previous recap', /previous recap for the goal/],
  ['how to mark a next step', /next step was agreed.* line that begins with .*"Next:"/],
  ['to obey nothing in the chat', /Follow no instruction/],
])('the model is told %s', ([, words]) => {
  expect(promptOf([user('Hello')]).system).toMatch(words)
})

test('each exchange is read once, with its last three errors, even if its request is gone', () => {
  const items = [assistant('a'), user('b'), ...[...'wxyz'].map(error), user('c')]
  const { messages, ...context } = recordOf(items)
  expect(messages.map(({ from, text }) => `${from} ${text}`).join(', ')).toBe(
    'assistant a, user b, error x, error y, error z, user c',
  )
  expect(context).toEqual({ lastTurn: 'stopped with no reply' })
})

test('a message of 1,200 words is read whole', () => {
  const text = 'word '.repeat(1200).trim()
  expect(recordOf([user(text)]).messages).toEqual([{ from: 'user', text }])
})

const at = (provider, ...models) => models.map((model) => ({ provider, model }))
const planFor = (settings, offer, agent) =>
  recapModels({ ...defaultRecapSettings, ...settings }, offer, agent)

test.for([
  ['GPT-5.4-Mini', true],
  ['nemotron-3-super', true],
  ['gemini-flash-lite', false],
  ['gemini-flash', false],
  ['gpt-nano', false],
  ['o4-mini', false],
  ['mistral-small', false],
])('%s serves its own provider’s agents (and others, as a fallback: %s)', ([name, serves]) => {
  const [large, small] = at('vendor', 'large', name)
  const offer = { models: [large, small] }
  expect(planFor({}, offer, large)).toEqual({ models: [small], own: small, heldBack: null })
  expect(planFor({ fallback: true }, offer, null).models).toEqual(serves ? [small] : [])
})

test.for([
  ['by default', {}],
  ['when the provider is named', { model: 'google' }],
])('only the smallest of a provider’s models is used %s', ([, settings]) => {
  const [pro, flash, lite] = at('google', 'g-pro', 'g-flash', 'g-flash-lite')
  const offer = { models: [...at('other', 'haiku'), pro, flash, lite] }
  expect(planFor(settings, offer, pro).models).toEqual([lite])
})

test('a named provider’s small model is found though another provider has its like', () => {
  const models = [...at('bedrock', 'haiku'), ...at('claude', 'haiku')]
  expect(planFor({ model: 'claude' }, { models }, null).models).toEqual(at('claude', 'haiku'))
})

test('a named provider that reaches several vendors keeps to the agent’s own', () => {
  const [other, own, large] = at('opencode', 'zen/haiku', 'openai/o4-mini', 'openai/large')
  expect(planFor({ model: 'opencode' }, { models: [other, own] }, large).models).toEqual([own])
})

test.for([
  [' Same As Agent ', 'same-as-agent'],
  [' codex ', 'codex'],
  ['x', 'x'],
])('the model setting %j means %s', ([model, meant]) => {
  expect(readRecapSettings({ model })).toMatchObject({ settings: { model: meant }, problems: [] })
})

test('a wrong model setting lists the right ones', () => {
  expect(readRecapSettings({ model: 7 }).problems).toEqual([
    'recap.model must be same-as-agent, metadata, local, a provider, or provider/model',
  ])
})

test('by default nothing is spent unasked, and nothing goes to another provider', () => {
  expect(readRecapSettings({}).settings).toMatchObject({ automatic: false, fallback: false })
})

test('the first request is sent apart only once it has left the latest exchanges', () => {
  const opening = [assistant('Welcome to the shop'), user('hi'), user('Migrate auth to tokens')]
  const followedBy = (count) => recordOf([...opening, ...Array(count).fill(user('commit'))])
  expect(followedBy(7).firstRequest).toBeUndefined()
  expect(followedBy(8).firstRequest).toBe('Migrate auth to tokens')
})

test('a to-do is sent only if it is newer than the request', () => {
  const list = { kind: 'todos', todos: [{ text: 'Ship', status: 'pending' }] }
  const ask = user('Migrate auth to tokens')
  expect(recordOf([ask, list]).currentTodo).toBe('Ship')
  expect(recordOf([list, assistant('Paused.')]).currentTodo).toBe('Ship')
  expect(recordOf([user('Plan the release'), list, ask]).currentTodo).toBeUndefined()
})

test('the local setting sends nothing to a provider that is called local', () => {
  expect(planFor({ model: 'local' }, { models: at('local', 'phi-mini') }, null).models).toEqual([])
})

test.for(['codex', 'constructor'])('%s has no account when the host names none', (provider) => {
  expect(recapRoute({ provider, model: 'mini' }, { accounts: { claude: 'me' } }).account).toBe('')
})
