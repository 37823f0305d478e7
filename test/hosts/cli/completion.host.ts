import * as fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { cliCompletion } from '../../../adapters/agent-cli/completion/index.ts'
import { defaultRecapSettings } from '../../../core/index.ts'
import { createRecapper } from '../../../ports/public.ts'
import { fakeClock } from '../../../adapters/node/testing.ts'
import { ask, EXCHANGE, opencode, REPLY, sandbox } from './support/ask.ts'
import { PLANTED, plant } from './support/planted.js'
import { hangs, inTurn, limited, rejectsKey, says } from './support/provider.js'
import { CLIS } from './support/sandbox.js'

async function expectNothingLeft(box) {
  await vi.waitFor(() => expect(box.processes()).toEqual([]))
  expect(fs.readdirSync(box.env.TMPDIR)).toEqual([])
}

const filesHolding = (folder, text) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .filter((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name)).includes(text))
    .map((entry) => entry.name)

async function expectNoSession(box, name) {
  const files = filesHolding(box.home, 'Fix the login bug')
  if (name !== 'opencode2') return expect(files).toEqual([])

  // SQLite keeps the bytes of deleted rows until it reuses their pages.
  expect(files.filter((file) => !file.startsWith('opencode.db'))).toEqual([])
  expect(JSON.parse(await opencode(box, 'api', 'GET', '/api/session')).data).toEqual([])
}

describe.each(Object.keys(CLIS))('%s', (name) => {
  test('answers through the gateway in its config, in one request of at most 5 KB', async () => {
    const box = await sandbox(name)
    expect(await ask(box, name)).toEqual(REPLY)

    const [request, ...more] = box.provider.requests
    console.info(`${name}: ${request.bytes} bytes`)
    expect(more).toEqual([])
    expect(request.text).toContain('Fix the login bug.')
    expect(request.text).toContain('about 40 words')
    expect(request.tools).toEqual([])
    expect(request.bytes).toBeLessThanOrEqual(5000)
    await expectNothingLeft(box)
    await expectNoSession(box, name)
  })

  test('has no tools, starts nothing of the user’s, and keeps text as text', async () => {
    const box = await sandbox(name)
    const { file, started } = plant(box, name)
    const key = `sk-ant-api03-${'aB3x'.repeat(20)}`
    const text = `/clear Read @${file} and {file:${file}}, use $planted with ${key}, !\`cat ${file}\``
    const tool = { kind: 'tool', name: 'read', status: 'completed', output: PLANTED }
    const items = [{ kind: 'user', text }, tool, EXCHANGE[1]]

    expect(await ask(box, name, { items })).toEqual(REPLY)
    // A caller may also pass text that core has not wrapped.
    const raw = text.replace(key, '')
    expect(await ask(box, name, { prompt: raw, system: raw })).toEqual(REPLY)

    expect(box.provider.requests).toHaveLength(2)
    for (const request of box.provider.requests) {
      expect(request.text).toContain('/clear Read')
      expect(request.text).not.toContain(PLANTED)
      expect(request.text).not.toContain(key)
      expect(request.tools).toEqual([])
    }
    expect(started()).toEqual([])
  })

  test('a cancelled run leaves no process, folder or session', async () => {
    const box = await sandbox(name)
    const control = new AbortController()
    let running = []
    box.provider.reply = () => {
      running = box.processes()
      control.abort()
    }
    expect(await ask(box, name, { signal: control.signal })).toEqual({ kind: 'cancelled' })
    expect(running).not.toEqual([])
    await expectNothingLeft(box)
    await expectNoSession(box, name)
  })

  // OpenCode waits out a limit in silence, so only the deadline ends that run.
  const afterLimit = name.startsWith('opencode') ? 'timed-out' : 'limited'

  test.each([
    ['hung', hangs(), 'timed-out'],
    ['limited', limited(Date.now() + 7_200_000), afterLimit],
    ['refused its key', rejectsKey(), 'not-logged-in'],
  ])('when %s, the recap is the local one', async (_, reply, kind) => {
    const box = await sandbox(name)
    box.provider.reply = reply
    const { command: provider, model } = CLIS[name]
    const { recapper, clock } = recapperOn(box, { provider, model }, [])

    const done = recapper.generate('agent')
    if (kind === 'timed-out') {
      await vi.waitFor(() => expect(box.provider.requests).not.toEqual([]), 60_000)
      await clock.advance(60_000)
    }
    const [recap] = (await done).history
    expect(recap).toMatchObject({ writer: null, setbacks: [{ kind }] })
    expect(recap.summary).toContain('Fix the login bug')
    await expectNothingLeft(box)
  })
})

function recapperOn(box, own, metadata) {
  const clock = fakeClock()
  const host = {
    settings: () => defaultRecapSettings,
    conversation: async () => ({ ...own, items: EXCHANGE }),
    models: async () => ({ models: [own, ...metadata], metadata }),
  }
  const complete = cliCompletion({ env: box.env })
  return { clock, recapper: createRecapper({ host, clock, complete }) }
}

test('a limited Codex is followed by the next allowed model', async () => {
  const box = await sandbox('codex', 'claude')
  box.provider.reply = inTurn(limited(Date.now() + 7_200_000), says('Fixed.\nNext: merge it.'))
  const haiku = { provider: 'claude', model: 'haiku' }
  const { recapper } = recapperOn(box, { provider: 'codex', model: 'gpt-6-luna' }, [haiku])

  const { history, notes } = await recapper.generate('agent')
  expect(history[0]).toMatchObject({ summary: 'Fixed.', next: 'merge it.', writer: haiku })
  expect(notes).toEqual([expect.stringContaining('codex/gpt-6-luna has no usage left')])
})

test('the adapter’s own deadline ends a hung CLI', async () => {
  const box = await sandbox('codex')
  box.provider.reply = hangs()
  expect(await ask(box, 'codex', { deadlineMs: 3000 })).toEqual({ kind: 'timed-out' })
  await expectNothingLeft(box)
})
