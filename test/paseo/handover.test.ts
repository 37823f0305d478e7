import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { AUTOMATIC, DAY, DUE, edits, HOUR, LIMIT, MINUTE, NOON, scene, SECOND } from './scene.ts'
import { realProviders } from './stand-in/providers.js'

const CONSENT = 'Go ahead, though the new agent may be allowed to do more than this one.'

/** A waiting agent, with its handover form open. */
async function opened(fields) {
  const world = await scene(AUTOMATIC)
  const app = await world.connect()
  const source = await world.limited(fields)
  return { ...world, app, source, form: await app.popover(source, 'Handover') }
}

test('a handover starts one agent beside the source, ends the waits, and opens it', async () => {
  const labels = { team: 'web', 'paseo.parent-agent-id': 'boss', 'paseo.open-agent-tab.1': 'x' }
  const { daemon, app, source, form, limited, until } = await opened({ labels })
  const child = await limited({ labels: { 'paseo.parent-agent-id': source.id } })
  const grandchild = await limited({ labels: { 'paseo.parent-agent-id': child.id } })
  const stranger = await limited()
  expect(form.text()).toContain('To Codex · GPT Large · High · Default')
  await form.press('Change')
  expect(form.options('Provider')).toEqual(['Codex', 'OpenCode', 'Gemini'])
  await form.press('Done')
  expect(form.text()).toContain('can read the whole of this chat')

  await form.type('Brief', 'Finish the checkout.')
  expect(daemon.created).toEqual([])
  await Promise.all([form.press('Send'), form.press('Send')])
  await daemon.pass(SECOND)
  expect(daemon.created).toMatchObject([{ prompt: 'Finish the checkout.' }])
  const [{ agent: target }] = daemon.created
  expect(target.snapshot).toMatchObject({
    workspaceId: 'shop',
    provider: 'codex',
    model: 'gpt-large',
    currentModeId: 'auto',
    thinkingOptionId: 'high',
  })
  expect(target.snapshot.labels).toEqual({ team: 'web', 'chat-resume.source-agent': source.id })
  expect(app.focused).toBe(target.id)
  expect(source.notices().at(-1)).toBe('Handed over to Codex')

  await daemon.restart()
  source.open()
  await until(DUE + HOUR)
  expect([source, child, grandchild, stranger].map(({ received }) => received.length)).toEqual([
    0, 0, 0, 1,
  ])
  expect(app.labels(source)).toEqual([])
})

test('the brief holds the work, and neither secrets nor our own prompts', async () => {
  const { daemon, connect, working } = await scene()
  const app = await connect()
  const secret = `ghp_${'a1'.repeat(18)}`
  const source = await working({}, `Ship the cart with ${secret}`)
  source.write(edits('src/cart.ts'), { type: 'todo', items: [{ text: 'Add a test' }] })
  source.fail('API Error: 529 Overloaded')
  await daemon.pass(SECOND)
  await app.press(source, 'Continue')
  source.fail(LIMIT)
  await daemon.pass(SECOND)

  const { value } = (await app.popover(source, 'Handover')).find('Brief')
  for (const part of [
    'Ship the cart with [redacted]',
    'src/cart.ts',
    'Add a test',
    `paseo logs ${source.id}`,
  ])
    expect(value).toContain(part)
  expect(value).not.toContain(source.received[0].text)
})

test('providers known to be exhausted are marked and come last', async () => {
  const { daemon, app, source, limited } = await opened()
  const windows = [{ id: 'weekly', usedPct: 100, resetsAt: new Date(NOON + DAY).toISOString() }]
  daemon.usage = [{ providerId: 'codex', status: 'available', windows }]
  await limited({ provider: 'opencode', model: 'zen/big' })
  const form = await app.popover(source, 'Handover')
  await form.press('Change')
  expect(form.options('Provider')).toEqual([
    'Gemini',
    'Codex · limit reached',
    'OpenCode · limit reached',
  ])
})

test.for([
  { currentModeId: 'plan' },
  { currentModeId: 'bypassPermissions', features: [{ id: 'plan_mode', value: true }] },
])('an agent that plans is widened only with consent: %j', async (fields) => {
  const { daemon, form } = await opened(fields)
  expect(form.find('Send').disabled).toBe(true)
  await form.press('Send')
  expect(daemon.created).toEqual([])

  for (const name of ['Change', 'OpenCode', 'Done']) await form.press(name)
  expect(form.text()).toContain('To OpenCode · Big · High · Plan')
  expect(form.find('Send').disabled).toBe(false)
  for (const name of ['Change', 'Build', 'Done']) await form.press(name)
  await form.press(CONSENT)
  await form.press('Send')
  expect(daemon.created[0].agent.snapshot).toMatchObject({
    model: 'zen/big',
    currentModeId: 'build',
  })
})

test('two apps that send at once create one agent', async () => {
  const { daemon, connect, source, form } = await opened()
  const other = await (await connect()).popover(source, 'Handover')
  await Promise.all([form.press('Send'), other.press('Send')])
  expect(daemon.created).toHaveLength(1)
})

test('if creation fails, the draft and the wait remain', async () => {
  const { daemon, app, source, form, until } = await opened()
  const pill = Object.assign(app.pillsOf(source)[1], { isOpen: true })
  daemon.faults.create = () => Promise.reject(new Error('Codex is not logged in'))
  await form.type('Brief', 'My own words')
  await form.press('Send')
  expect(form.text()).toContain('No agent was started: Codex is not logged in')
  expect(app.pillsOf(source)[1]).toBe(pill)
  expect(pill.isOpen).toBe(true)

  form.close()
  expect((await app.popover(source, 'Handover')).find('Brief').value).toBe('My own words')
  await until(DUE + MINUTE)
  expect(source.received).toHaveLength(1)
})

test('a creation that outlasts an RPC and the wait still ends with one agent running', async () => {
  const { daemon, app, source, form, until } = await opened()
  daemon.faults.create = (create) =>
    new Promise((resolve) => daemon.clock.after(MINUTE, resolve)).then(create)
  await until(DUE - 10 * SECOND)
  await form.press('Send')
  await until(DUE + MINUTE)
  expect(app.focused).toBe(daemon.created[0].agent.id)
  expect(source.received).toEqual([])
})

const DOUBTS = {
  'fails after the agent exists': (create) =>
    Promise.reject(new Error(`No prompt for ${create().id}`)),
  'times out': () =>
    Promise.reject(Object.assign(new Error('Timeout waiting for message'), { inTransit: true })),
  'is unknown even to Paseo': () =>
    Promise.reject(Object.assign(new Error('Interrupted'), { outcomeUnknown: true })),
  'is cut short by a crash': (create) => new Promise(create),
}

test.for(Object.keys(DOUBTS))('when creation %s, the wait ends in plain sight', async (name) => {
  const { daemon, app, source, form, until } = await opened()
  daemon.faults.create = DOUBTS[name]
  await form.press('Send')
  await daemon.restart()
  await until(DUE + MINUTE)
  expect(source.received).toEqual([])
  expect(app.pillsOf(source)[0].title).toContain('check whether it started an agent')
})

test('if the suspension cannot be saved, nothing is created', async () => {
  const { daemon, app, source, form } = await opened()
  const waits = path.join(daemon.home, 'plugin-data/turnkeeper/waits')
  rmSync(waits, { recursive: true })
  writeFileSync(waits, 'not a folder')
  await form.press('Send')
  expect(daemon.created).toEqual([])
  expect(form.text()).toContain('could not be put aside')
  expect(app.labels(source)).toEqual(['Waiting 1h 2m', 'Handover'])
})

test('a source that is running, unheard of, is not handed over', async () => {
  const { daemon, app, source, form } = await opened()
  source.snapshot.status = 'running'
  await form.press('Send')
  expect(daemon.created).toEqual([])
  expect(app.labels(source)).toEqual([])
})

test('a provider whose start timed out has certainly failed, so the wait remains', async () => {
  const { daemon, source, form, until } = await opened()
  daemon.faults.create = () => Promise.reject(new Error('Codex app-server timed out'))
  await form.press('Send')
  await until(DUE + MINUTE)
  expect(source.received).toHaveLength(1)
})

test.for([
  ['Credit balance is too low', 'Codex · out of credit'],
  [LIMIT, 'Codex · limit reached'],
  ["You've hit your usage limit.", 'Codex · limit reached'],
])(
  'after “%s” on one of its models, Codex is marked and not preselected',
  async ([notice, mark]) => {
    const { app, source, limited } = await opened()
    await limited({ provider: 'codex', model: 'gpt-mini' }, notice)
    const form = await app.popover(source, 'Handover')
    expect(form.text()).toContain('To OpenCode')
    await form.press('Change')
    expect(form.options('Provider').at(-1)).toBe(mark)
  },
)

test('a limit on Opus alone leaves Claude’s other models free', async () => {
  const { daemon, connect, limited } = await scene()
  daemon.providers = realProviders()
  await limited({ model: 'claude-opus-5' }, LIMIT.replace('your', 'your Opus'))
  const source = await limited({ provider: 'codex' })
  const form = await (await connect()).popover(source, 'Handover')
  expect(form.text()).toMatch(/^To Claude · /)
  expect(form.text()).not.toMatch(/Opus 5|limit reached/)
})

test('a draft survives a retry, a restart and a new app, until it is reset', async () => {
  const { daemon, connect, source, form, until } = await opened()
  await form.type('Brief', 'My own words')
  for (const name of ['Change', 'Low', 'GPT Large', 'GPT Mini']) await form.press(name)
  await until(DUE + SECOND)
  source.fail(LIMIT.replace('1pm', '6pm'))
  await daemon.restart()

  const later = await (await connect()).popover(source, 'Handover')
  expect(later.find('Brief').value).toBe('My own words')
  expect(later.text()).toContain('To Codex · GPT Mini · Low')
  await later.press('Reset')
  const fresh = await (await connect()).popover(source, 'Handover')
  expect(fresh.find('Brief').value).toContain('Fix the checkout tests')
  await fresh.type('Brief', 'Sent')
  await fresh.press('Send')
  expect(daemon.created).toMatchObject([{ prompt: 'Sent' }])
  expect(readdirSync(path.join(daemon.home, 'plugin-data/turnkeeper/drafts'))).toEqual([])
})

test('a brief of 50,000 characters is refused', async () => {
  const { daemon, form } = await opened()
  await form.type('Brief', 'x'.repeat(50_000))
  await form.press('Send')
  expect(form.text()).toContain('The brief is too long. Cut 34000 of its characters.')
  expect(daemon.created).toEqual([])
})

test('the brief of a second handover does not nest the first', async () => {
  const { daemon, app, form } = await opened()
  await form.press('Send')
  await daemon.pass(SECOND)
  const [{ agent: heir, prompt }] = daemon.created
  heir.fail(LIMIT)
  await daemon.pass(SECOND)
  const { value } = (await app.popover(heir, 'Handover')).find('Brief')
  expect(value).toContain('Fix the checkout tests')
  expect(value.split(prompt.slice(0, 30))).toHaveLength(2)
})
