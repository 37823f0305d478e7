import { expect, test } from 'vitest'
import { draftFormat } from '../../core/host.ts'
import { choiceProblem, handoverProblem, handoverTargets, withFacts } from '../../core/index.ts'

const named = (...ids) => ids.map((id) => ({ id, label: id.toUpperCase() }))
const model = (id, rest) => ({ id, isDefault: false, exhausted: false, efforts: [], ...rest })
const offer = (id, rest) => ({
  id,
  label: id,
  family: id,
  modes: [],
  models: [model('m')],
  ...rest,
})
const claudeIn = (id) => ({ provider: 'source', family: 'claude', mode: id && { id } })
const targetOf = (source, offered) => handoverTargets(source, [offered])[0]

/** One of Claude's modes for each permission level, strictest first. */
const LEVELS = ['plan', 'default', 'acceptEdits', 'auto', 'bypassPermissions']

test.for([
  ['codex', 'read-only', 'default'],
  ['copilot', 'https://acp.example/modes#agent', 'acceptEdits'],
  ['copilot', 'allow-all', 'bypassPermissions'],
  ['cursor', 'ask', 'default'],
  ['cursor', 'agent', 'acceptEdits'],
  ['gemini', 'default', 'default'],
  ['gemini', 'yolo', 'bypassPermissions'],
  ['omp', 'ask', 'default'],
  ['omp', 'write', 'acceptEdits'],
  ['omp', 'full', 'bypassPermissions'],
  ['opencode', 'build', 'acceptEdits'],
  ['stranger', 'think', 'plan', 'planning'],
  ['stranger', 'careful', 'default', 'safe'],
  ['stranger', 'wild', 'bypassPermissions', 'dangerous'],
])('%s in %s allows as much as Claude in %s', ([family, id, mode, tier]) => {
  const claude = offer('claude', { modes: named(...LEVELS), defaultMode: 'auto' })
  expect(targetOf({ family, mode: { id, tier } }, claude).mode).toBe(mode)
})

test.for([
  ['with none stricter, the strictest', 'plan', ['full-access', 'auto', 'auto-review'], 'auto'],
  ['a known mode before an unknown one', 'plan', ['odd', 'full-access'], 'full-access'],
  ['never an unknown mode as an equal', 'bypassPermissions', ['odd', 'auto'], 'auto'],
  ['from an unknown mode with no default, the strictest', 'odd', ['full-access', 'auto'], 'auto'],
  ['from no mode, the strictest', null, ['full-access', 'auto'], 'auto'],
])('%s', ([, from, modes, mode]) => {
  expect(targetOf(claudeIn(from), offer('codex', { modes: named(...modes) })).mode).toBe(mode)
})

test.for([
  ['off', ['high', 'minimal'], 'minimal'],
  ['minimal', ['medium', 'low'], 'low'],
  ['medium', ['low', 'medium'], 'medium'],
  ['HIGH', ['low', 'high'], 'high'],
  ['ultracode', ['xhigh', 'max'], 'max'],
  ['off', ['deep', 'high'], 'high'],
  ['deep', ['low'], null],
])('effort %s among %j is %s', ([effort, efforts, matched]) => {
  const codex = offer('codex', { models: [model('m', { efforts: named(...efforts) })] })
  expect(targetOf({ ...claudeIn('plan'), effort }, codex).models[0].effort).toBe(matched)
})

test('a provider’s default model comes first and exhausted ones last, and one left is enough', () => {
  const models = [model('spent', { exhausted: true }), model('b'), model('a', { isDefault: true })]
  const target = targetOf(claudeIn('plan'), offer('codex', { models }))
  expect(target.models.map(({ id }) => id)).toEqual(['a', 'b', 'spent'])
  expect(target.exhausted).toBe(false)
})

test('providers come in a fixed order, without those that have no model', () => {
  const order = ['claude', 'codex', 'cursor', 'opencode', 'copilot', 'gemini', 'stranger']
  const offers = [offer('empty', { models: [] }), ...order.toReversed().map((id) => offer(id))]
  expect(handoverTargets(claudeIn('plan'), offers).map(({ id }) => id)).toEqual(order)
})

test.for([
  ['the matched mode', {}, null],
  ['a listed effort', { effort: 'high' }, null],
  ['a wider mode, confirmed', { mode: 'full-access', confirmed: true }, null],
  ['a provider with no modes, confirmed', { provider: 'pi', mode: null, confirmed: true }, null],
  ['a wider mode', { mode: 'full-access' }, 'Confirm the wider permissions first.'],
  ['a provider that is gone', { provider: 'gone' }, 'That model is no longer available.'],
  ['a model that is gone', { model: 'gone' }, 'That model is no longer available.'],
  ['a mode that is gone', { mode: 'gone' }, 'That mode is no longer available.'],
  ['no mode, where there are some', { mode: null }, 'That mode is no longer available.'],
  ['an effort that is gone', { effort: 'gone' }, 'That effort is no longer available.'],
  ['a blank brief', { brief: ' \n' }, 'The brief is empty.'],
])('choosing %s', ([, change, problem]) => {
  const models = [model('m', { efforts: named('low', 'high') })]
  const codex = offer('codex', { modes: named('auto', 'full-access'), models })
  const targets = handoverTargets(claudeIn('acceptEdits'), [codex, offer('pi')])
  const choice = { provider: 'codex', model: 'm', mode: 'auto', effort: null, brief: 'Go on' }
  expect(choiceProblem(targets, { ...choice, confirmed: false, ...change })).toBe(problem)
})

test.for([
  [{ kind: 'refused', why: 'under-way' }, /already under way/],
  [{ kind: 'refused', why: 'moved-on' }, /has moved on/],
  [{ kind: 'refused', why: 'busy' }, /is busy/],
  [{ kind: 'refused', why: 'unsaved' }, /no agent was started/],
  [{ kind: 'failed', error: 'no\nroom' }, /^No agent was started: no room$/],
  [{ kind: 'unknown', error: 'timed out' }, /may have started.*: timed out$/],
])('the user is told why %j is no success', ([result, words]) => {
  expect(handoverProblem(result)).toMatch(words)
})

const HOUR = 3_600_000
const on = (model) => ({ account: 'me', provider: 'target', model })
const limited = (window = null, resetAt = 9 * HOUR) => ({
  ...{ kind: 'limited', route: on('Opus-5'), at: 2 * HOUR, window },
  reset: { at: resetAt, source: 'text', precision: 'coarse' },
})
const refused = (at) => ({ kind: 'refused', route: on('Opus-5'), at, since: at, retryAt: null })
const served = (model, at) => ({ kind: 'served', route: on(model), at })
const BOTH = ['Opus-5', 'Haiku-5']

test.for([
  ['a limit', 'claude', [limited()], BOTH],
  ['a 5-hour limit', 'codex', [limited('5-hour')], BOTH],
  ['one model’s limit', 'claude', [limited('weekly Opus')], ['Opus-5']],
  ['a limit where models share nothing', 'gemini', [limited()], ['Opus-5']],
  ['a limit that has renewed', 'claude', [limited(null, 6 * HOUR)], []],
  ['a limit that has lifted', 'claude', [limited(), served('Opus-5', 3 * HOUR)], []],
  ['the other model’s later reply', 'claude', [limited(), served('Haiku-5', 3 * HOUR)], ['Opus-5']],
  ['its earlier reply', 'claude', [limited(), served('Haiku-5', 2 * HOUR)], BOTH],
  ['a limit with no time', 'claude', [refused(2 * HOUR)], BOTH],
  ['the same where models share nothing', 'gemini', [refused(2 * HOUR)], ['Opus-5']],
  ['the same, five hours ago', 'claude', [refused(HOUR)], []],
])('the models marked after %s', ([, family, facts, marked]) => {
  const offered = offer('target', { family, account: 'me', models: BOTH.map((id) => model(id)) })
  const known = { ledger: withFacts({}, facts), now: 6 * HOUR }
  const [{ models, outOfCredit }] = handoverTargets(claudeIn('plan'), [offered], known)
  expect(models.filter(({ exhausted }) => exhausted).map(({ id }) => id)).toEqual(marked)
  expect(outOfCredit).toBe(false)
})

test.for([
  [16_000, null],
  [16_001, 'The brief is too long. Cut 1 of its characters.'],
])('a brief of %i characters', ([length, problem]) => {
  const choice = { provider: 'pi', model: 'm', mode: null, effort: null, confirmed: true }
  const targets = handoverTargets(claudeIn('plan'), [offer('pi')])
  expect(choiceProblem(targets, { ...choice, brief: 'x'.repeat(length) })).toBe(problem)
})

test('a draft of version 1 opens, and a misshapen one does not', () => {
  const value = { provider: 'codex', model: 'm', mode: 'auto', effort: null, brief: 'Go on' }
  const read = (stored) => draftFormat.read(JSON.stringify({ version: 1, value: stored }))
  expect(read(value)).toMatchObject({ right: value })
  expect(read({ ...value, brief: 7 })).toMatchObject({ left: 'it is damaged' })
})
