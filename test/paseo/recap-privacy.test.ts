// Who receives an agent's text.
import { expect, test } from 'vitest'
import { DAY, NOON, QUIET, RECAP, scene, SECOND } from './scene.ts'

const LOCAL = [expect.stringMatching(/^Recap \(local\): .*Request 3/)]

/** One agent's third turn and its recap, on a daemon that `arrange` has set up. */
async function story(provider, arrange = () => {}, recap = {}) {
  const { daemon, connect, chatted } = await scene({ recap })
  arrange(daemon)
  const agent = await chatted({ provider })
  await daemon.pass(QUIET)
  const popover = await (await connect()).popover(agent, 'Recap')
  return { daemon, agent, popover, asked: () => daemon.programs.asked.map(({ name }) => name) }
}

const configured = (providers) => (daemon) => (daemon.config.providers = providers)

test('when Codex fails, its text goes nowhere else until one tap allows it', async () => {
  const { daemon, agent, popover, asked } = await story('codex', ({ programs }) => {
    programs.answer = ({ name }) => (/^codex/.test(name) ? { error: 'Broken' } : { reply: 'Fine.' })
  })
  expect(asked()).toEqual(['codex/gpt-6-luna'])
  expect(agent.recaps()).toEqual(LOCAL)
  expect(popover.text()).toContain('codex/gpt-6-luna failed (Broken). Ask again')

  await popover.press('Allow fallback to claude/haiku')
  await daemon.pass(SECOND)
  expect(agent.recaps().at(-1)).toBe('Recap: Fine.')
  expect((await daemon.settings.read('recap')).values.fallback).toBe(true)
})

test.for([
  ['a provider with no CLI', 'gemini', {}],
  ['a custom provider', 'zai', { zai: { extends: 'claude', env: { ANTHROPIC_BASE_URL: 'x' } } }],
  ['a provider with its own command', 'claude', { claude: { command: ['gateway-claude'] } }],
  ['a disabled provider', 'claude', { claude: { enabled: false } }],
])('an agent of %s gets the local recap', async ([, provider, providers]) => {
  const { agent, asked } = await story(provider, configured(providers))
  expect(asked()).toEqual([])
  expect(agent.recaps()).toEqual(LOCAL)
})

test('a CLI gets the variables that Paseo gives it, and not those of an outer agent', async () => {
  const env = { ANTHROPIC_BASE_URL: 'https://gateway.invalid' }
  const { daemon } = await story('claude', configured({ claude: { env } }))
  const [run] = daemon.programs.asked
  expect(run.env).toMatchObject(env)
  for (const name of ['PASEO_AGENT_ID', 'ELECTRON_RUN_AS_NODE', 'CLAUDECODE'])
    expect(run.env).not.toHaveProperty(name)
})

test('a named model serves every agent, unless Paseo has disabled its provider', async () => {
  const named = { model: 'codex/gpt-mini' }
  expect((await story('gemini', undefined, named)).asked()).toEqual(['codex/gpt-mini'])
  const off = await story('gemini', configured({ codex: { enabled: false } }), named)
  expect(off.asked()).toEqual([])
  expect(off.popover.text()).toContain('turned off in Paseo')
})

test('a metadata model counts as chosen, whatever its thinking option', async () => {
  const providers = [{ provider: 'codex', model: 'gpt-mini', thinkingOptionId: 'high' }]
  const { asked } = await story(
    'gemini',
    ({ config }) => (config.metadataGeneration = { providers }),
  )
  expect(asked()).toEqual(['codex/gpt-mini'])
})

test('OpenCode’s free models are not taken for the agent’s own', async () => {
  const { daemon } = await scene()
  daemon.providers[1].models.push({ id: 'opencode/minimax-m3-free' })
  const { nameable, models } = await daemon.socket.rpc('recap.models', {})
  const free = { provider: 'opencode', model: 'opencode/minimax-m3-free' }
  expect(nameable).toContainEqual(free)
  expect(models).not.toContainEqual(free)
})

test('while the settings or Paseo’s config cannot be read, nothing is sent', async () => {
  const damaged = await story('claude', undefined, { model: 'local', exchanges: 'many' })
  await damaged.popover.press('Generate recap')
  await damaged.daemon.pass(SECOND)
  const blind = await story('claude', ({ faults }) => {
    faults.config = () => Promise.reject(new Error('No config'))
  })
  for (const { agent, asked } of [damaged, blind]) {
    expect(asked()).toEqual([])
    expect(agent.recaps()).toEqual(LOCAL)
  }
})

test('at 90% of its usage, a provider writes only on request', async () => {
  const windows = [{ id: 'weekly', usedPct: 90, resetsAt: new Date(NOON + DAY).toISOString() }]
  const { daemon, agent, popover } = await story('claude', ({ usage }) =>
    usage.push({ providerId: 'claude', status: 'available', windows }),
  )
  expect(agent.recaps()).toEqual(LOCAL)
  expect(popover.text()).toContain('is at 90% of its usage')
  await popover.press('Regenerate')
  await daemon.pass(SECOND)
  expect(agent.recaps().at(-1)).toBe(RECAP)
})

test.for([
  ['Paseo knows it', 'unavailable', 'No CLI that can write recaps is installed'],
  ['only a run shows it', 'ready', 'claude/haiku is not installed. Install its CLI'],
])('with no CLI, the pill says so and the recap is local: %s', async ([, status, words]) => {
  const { agent, popover } = await story('claude', ({ programs, providers }) => {
    programs.installed = []
    for (const entry of providers) entry.status = status
  })
  expect(popover.text()).toContain(words)
  expect(agent.recaps()).toEqual(LOCAL)
})
