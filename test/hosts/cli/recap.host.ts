import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { capture } from '../../agent-cli/records.ts'
import { invoke, start } from '../../terminal/invoke.ts'
import { REPLY, sandbox } from './support/ask.ts'
import { hangs, rejectsKey } from './support/provider.js'
import { CLIS } from './support/sandbox.js'

const HEADLESS = {
  claude: ['-p', '--output-format=json'],
  codex: ['exec', '--json', '--skip-git-repo-check'],
}

/** Has the real CLI write a transcript in the folder `project`, and gives the session's id. */
async function converse(box, name, ...flags) {
  box.write({ 'project/README': '' })
  const options = { env: box.env, cwd: `${box.home}/project` }
  const call = promisify(execFile)(name, [...HEADLESS[name], ...flags], options)
  call.child.stdin.end('Fix the login bug.')
  const [, id] = /"(?:session|thread)_id":"(.+?)"/.exec((await call).stdout)
  box.provider.requests.length = 0
  return id
}

describe.each(Object.keys(HEADLESS))('a session of %s', (name) => {
  test('is recapped by a small model of its own provider', async () => {
    const box = await sandbox('claude', 'codex')
    const { out, err } = await invoke(box, ['recap', '--json', await converse(box, name)])
    expect(err).toBe('')
    const writer = { provider: name, model: CLIS[name].model }
    expect(JSON.parse(out)).toMatchObject({ summary: REPLY.text, writer })
    expect(box.provider.requests).toMatchObject([
      { tools: [], text: expect.stringContaining('Fix the login bug.') },
    ])
  })

  test('stays local when its project has an endpoint of its own', async () => {
    const box = await sandbox(name)
    const id = await converse(box, name)
    const files = Object.entries(CLIS[name].config(`${box.url}/project`))
    box.write(Object.fromEntries(files.map(([file, text]) => [`project/${file}`, text])))
    const { out, err } = await invoke(box, ['recap', id])
    expect(out).toMatch(/^Recap \(local\)/)
    expect(err).toContain('sets an endpoint or login')
    expect(box.provider.requests).toEqual([])
  })
})

test('a rollout of a custom provider is not recapped through another', async () => {
  const box = await sandbox('codex')
  const provider = `model_providers.own={name="own",base_url="${box.url}/own"}`
  const id = await converse(box, 'codex', '-c', provider, '-c', 'model_provider="own"')
  expect((await invoke(box, ['recap', id])).out).toMatch(/^Recap \(local\)/)
  expect(box.provider.requests).toEqual([])
})

test.each(Object.keys(CLIS))(
  '--with %s finds a small model, and reports a failure',
  async (name) => {
    const box = await sandbox(name)
    const args = ['recap', capture('codex/normal'), '--with', CLIS[name].command]
    expect(await invoke(box, args)).toEqual({ code: 0, err: '', out: `Recap: ${REPLY.text}\n` })
    expect(box.provider.requests.map(({ json }) => json.model).join()).toMatch(/^[^,]*(haiku|luna)/)

    box.provider.reply = rejectsKey()
    const err = expect.stringContaining('is not logged in')
    expect(await invoke(box, args)).toEqual({ code: 1, err, out: '' })
  },
)

test.each(Object.keys(CLIS))('SIGKILL to our process group ends %s too', async (name) => {
  const box = await sandbox(name)
  box.provider.reply = hangs()
  const { child } = start(box, ['recap', capture('codex/normal'), '--with', CLIS[name].command])
  await vi.waitFor(() => expect(box.provider.requests).toHaveLength(1), 120_000)
  process.kill(-child.pid, 'SIGKILL')
  await vi.waitFor(() => expect(box.processes()).toEqual([]), 30_000)
})
