import { readFileSync, symlinkSync, utimesSync, writeFileSync, mkdirSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { reroutingFiles } from '../../adapters/agent-cli/settings.ts'
import { capture } from '../agent-cli/records.ts'
import { invoke } from './invoke.ts'
import { userWith } from './stand-in.ts'

const id = (start: string) => `${start.padEnd(8, '0')}-0000-4000-8000-000000000000`
const text = (name: string) => readFileSync(capture(name), 'utf8')
const ending = async (user, ...args) =>
  JSON.parse((await invoke(user, ['explain', '--json', ...args])).out).kind

test('the start of an id finds a session or a subagent, if only one starts so', async () => {
  const user = userWith(
    {},
    {
      [`.claude/projects/-a/${id('ab1')}.jsonl`]: text('claude/normal'),
      [`.claude/projects/-a/${id('ab1')}/subagents/agent-f00d.jsonl`]: text('claude/limit-5h'),
      [`.codex/sessions/2027/01/02/rollout-2027-${id('ab2')}.jsonl`]: text('codex/limit-5h'),
    },
  )
  expect(await ending(user, 'AB1')).toBe('finished')
  expect(await ending(user, 'ab2')).toBe('stopped')
  expect(await ending(user, 'agent-f0')).toBe('stopped')
  const { code, err } = await invoke(user, ['explain', 'ab'])
  expect(code).toBe(1)
  expect(err).toContain("2 sessions start with 'ab'")
})

test("with no argument, this folder's latest session that holds a turn is read", async () => {
  const user = userWith({})
  expect((await invoke(user, ['explain'])).err).toContain('no session began in this folder')
  const put = (file: string, content: string, at: number) => {
    mkdirSync(path.dirname(`${user.home}/${file}`), { recursive: true })
    writeFileSync(`${user.home}/${file}`, content)
    utimesSync(`${user.home}/${file}`, at, at)
  }
  const here = (name: string) => text(name).replaceAll('/home/user/project', user.home)
  const project = `.claude/projects/${user.home.replace(/[\W_]/g, '-')}`
  put(`${project}/${id('1')}.jsonl`, here('claude/normal'), 1)
  put(`.codex/sessions/rollout-${id('2')}.jsonl`, text('codex/limit-5h'), 3)
  put(`${project}/${id('3')}.jsonl`, '', 4)
  expect(await ending(user)).toBe('finished')
  put(`.codex/sessions/rollout-${id('4')}.jsonl`, here('codex/limit-5h'), 2)
  expect(await ending(user)).toBe('stopped')
})

const ROUTED = `${text('claude/normal')}{"type":"api-request-route","provider":"anthropic"}\n`
const claude = (provider: string) => `case $1 in
  auth) echo '{"apiProvider":"${provider}"}' ;;
  *) echo '{"type":"result","is_error":false,"result":"Fixed."}' ;;
esac`

test.each([
  ['firstParty', {}, {}, true],
  ['someNewCloud', {}, {}, false],
  ['firstParty', {}, { CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: '1' }, false],
  [
    'firstParty',
    { '.claude/remote-settings.json': '{"env":{"ANTHROPIC_BASE_URL":"http://127.0.0.1:1"}}' },
    {},
    false,
  ],
])(
  'Claude Code that reports %s, with %j %j, is sent the text: %s',
  async (provider, files, env, sent) => {
    const user = userWith({ claude: claude(provider) }, files, env)
    await invoke(user, ['recap'], ROUTED)
    expect(user.lines('calls').some((call) => call.includes('--print'))).toBe(sent)
  },
)

test.each([
  [{ '.codex/work.config.toml': 'model = "large"' }, true],
  [{ '.codex/work.config.toml': 'model_provider = "own"' }, true],
  [{ '.codex/work.config.toml': 'openai_base_url = "http://127.0.0.1:1"' }, false],
  [{ '.codex/config.toml': '[profiles.work]\nchatgpt_base_url = "http://127.0.0.1:1"' }, false],
])('with the profiles %j, Codex is run: %s', async (files, runs) => {
  const user = userWith({ codex: '' }, files)
  await invoke(user, ['recap'], text('codex/normal'))
  expect(user.lines('calls').length > 0).toBe(runs)
})

test("the settings in a symlinked home are not a project's", async () => {
  const { home } = userWith({}, { 'real/settings': 'base_url', 'real/app/x': '' })
  symlinkSync(`${home}/real`, `${home}/link`)
  const project = { files: ['settings'], reroutes: /base_url/ }
  expect(await reroutingFiles(project, `${home}/real/app`, `${home}/link`)).toEqual([])
  expect(await reroutingFiles(project, `${home}/real/app`, home)).toHaveLength(1)
})
