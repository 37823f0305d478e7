import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { defaultResumeSettings, endingOf } from '../../core/public.ts'
import { PI_MARKS, readTranscript } from '../../adapters/agent-cli/index.ts'
import { ENTRY } from '../../adapters/pi/names.ts'
import { bundle } from '../../scripts/bundle.js'
import { capture, OPTIONS, read } from './records.ts'

const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more })
const reply = (text) => ({
  type: 'assistant',
  message: { content: [{ type: 'text', text }], stop_reason: 'end_turn' },
})
const command = (name, args = '') =>
  user(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`)
const printed = user('<local-command-stdout>ok</local-command-stdout>')
const requests = ({ conversation }) =>
  conversation.filter(({ kind }) => kind === 'user').map(({ text }) => text)

test.each([
  ['ours', user(defaultResumeSettings.templates.resuming)],
  ["a plugin's", user('Go on.', { origin: { kind: 'plugin', name: 'other' } })],
  ["a plugin's, known by its frame", user('The other plugin sent a message:\nGo on.')],
])('nine prompts that are %s do not hide the request', async (_, prompt) => {
  const resumes = Array(9)
    .fill([prompt, reply('Working.')])
    .flat()
  expect(requests(await read([user('Port the tests'), ...resumes], 1))).toEqual(['Port the tests'])
  expect((await read([user('Port'), reply('Done.'), prompt])).repliedAt).toBeUndefined()
})

test("a plugin's prompt begins a turn, and lends it no words", async () => {
  const prompt = user('The turnkeeper plugin sent a message:\nGo on.')
  const { turn } = await read([user('Port'), reply('Done.'), prompt])
  expect(turn.items.at(-1)).toEqual({ kind: 'user', text: '' })
})

test("the request is not hidden by the user's own wording of our prompt", async () => {
  const templates = { ...defaultResumeSettings.templates, resuming: 'Back on {model}' }
  const lines = [reply('Done.'), user('Back on opus'), user('Port')].map((r) => JSON.stringify(r))
  const transcript = await readTranscript(lines, { ...OPTIONS, exchanges: 1, templates })
  expect(requests(transcript)).toEqual(['Port'])
})

test.each([
  [[command('/review', '12'), user('Review it', { isMeta: true }), reply('Fine.')], ['/review 12']],
  [[command('/goal', 'ship'), printed, reply('Shipped.')], ['/goal ship']],
  [[user('Port'), command('/model', 'opus'), printed, reply('Done.')], ['Port']],
  [[command('/clear'), user('Port'), reply('Done.'), command('/exit')], ['Port']],
])('a slash command is a request only if the model answers it: %#', async (records, expected) => {
  expect(requests(await read(records, 8))).toEqual(expected)
})

test('a summary is the title only of the session that holds its leaf', async () => {
  const summary = (leafUuid) => ({ type: 'summary', summary: `About ${leafUuid}`, leafUuid })
  const turn = [user('Port', { uuid: 'own' }), reply('Done.')]
  expect((await read([summary('other'), ...turn], 8)).title).toBeUndefined()
  expect((await read([summary('own'), summary('other'), ...turn], 8)).title).toBe('About own')
  expect((await read([...turn, summary('own'), summary('other')], 8)).title).toBe('About own')
})

test("pi's reader knows the entries that the extension writes", () => {
  expect(ENTRY).toMatchObject(PI_MARKS)
})

test('of a pi session, only the current branch counts', async () => {
  const entry = (id, parentId, message) => ({ type: 'message', id, parentId, message })
  const said = (text) => ({ role: 'assistant', content: [{ type: 'text', text }] })
  const transcript = await read(
    [
      { type: 'session', id: 's', cwd: '/app' },
      entry('a', null, { role: 'user', content: 'Port' }),
      entry('b', 'a', said('Ported.')),
      entry('c', 'b', { role: 'user', content: 'Delete it all' }),
      { type: 'session_info', id: 'n', parentId: 'c', name: 'Porting' },
      entry('d', 'b', { role: 'user', content: 'Test it' }),
    ],
    8,
  )
  expect(requests(transcript)).toEqual(['Port', 'Test it'])
  expect(transcript).toMatchObject({ cli: 'pi', cwd: '/app', title: 'Porting' })
  expect(endingOf(transcript.turn).kind).toBe('cut-off')
})

test.each([
  ['v1-normal', { kind: 'finished' }],
  ['v2-normal', { kind: 'finished' }],
  ['v1-limit', { stop: { kind: 'limit', reset: { at: 1798908280_000 } } }],
  ['v2-limit', { stop: { kind: 'limit', reset: { at: 1798908275_000 } } }],
])("OpenCode's output %s ends %j", async (name, ending) => {
  const lines = readFileSync(capture(`opencode/${name}.stdout`), 'utf8').split('\n')
  expect(endingOf((await read(lines)).turn)).toMatchObject(ending)
})

test('the reader can be bundled for a host that has no Node', async () => {
  const entryPoints = ['adapters/agent-cli/transcripts/read.ts']
  const { outputFiles } = await bundle({ entryPoints, platform: 'neutral', write: false })
  expect(outputFiles[0].text).not.toMatch(/["']node:|\bBuffer\./)
})
