// What a recap costs before and after the model, and whether any of it outgrows its input.
import { localRecap, readRecapReply, recapPrompt } from '../../dist/core/index.js'
import { medians, report } from './measure.js'

const PROSE = 'The token check in src/auth.ts now passes, see https://example.com/pull/12.\n'

const conversationOf = (exchanges) => ({
  provider: 'claude',
  title: 'Login',
  items: Array.from({ length: exchanges }, () => [
    { kind: 'user', text: PROSE.repeat(3) },
    ...Array.from({ length: 20 }, () => ({ kind: 'tool', name: 'read', status: 'completed' })),
    { kind: 'assistant', text: PROSE.repeat(25) },
  ]).flat(),
})

for (const exchanges of [8, 80]) {
  const conversation = conversationOf(exchanges)
  const { prompt, local, copy } = await medians({
    prompt: () => recapPrompt(conversation, [], exchanges),
    local: () => localRecap(conversation, 0, 'UTC'),
    copy: () => JSON.parse(JSON.stringify(conversation)),
  })
  report(`prompt from ${exchanges} exchanges / their JSON round trip`, prompt, copy)
  report(`local recap of ${exchanges} exchanges / their JSON round trip`, local, copy)
}

// Each of these, repeated, begins a pattern over and over without completing it.
const AWKWARD = ['a', ' ', '\n', '1', 'sk-', 'eyJ', 'eyJaaaaaaaa-', 'a://b:', 'token=', 'key="']
AWKWARD.push(
  'bearer a',
  'curl ',
  '-----BEGIN ',
  'Cookie: a',
  'Maaaaaaaaaaaaaaaaaaaaaaaa.',
  '<think>',
)

AWKWARD.push('`', '[', '*a ', '<a-b>', '- a\n', 'You? ')

const recapOf = (text) =>
  localRecap({ items: ['user', 'assistant'].map((kind) => ({ kind, text })) }, 0, 'UTC')

for (const [name, read] of Object.entries({ readRecapReply, localRecap: recapOf })) {
  const growth = async (unit) => {
    const [small, large] = [1e5, 1e6].map((size) => unit.repeat(Math.ceil(size / unit.length)))
    return medians({ small: () => read(small), large: () => read(large) }, 5)
  }
  const prose = await growth(PROSE)
  report(`${name}: 1 MB / 100 KB of prose`, prose.large, prose.small)

  const awkward = []
  for (const unit of AWKWARD) awkward.push(await growth(unit))
  const [slowest] = awkward.toSorted((a, b) => b.large - a.large)
  report(`${name}: 1 MB / 100 KB of the slowest awkward text`, slowest.large, slowest.small)
}
