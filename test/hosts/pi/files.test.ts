// The files outside a session that the extension reads and writes, and what older versions stored.
import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { IDLE, modelsAsked, test, usageLimit } from './context.ts'
import { says } from './provider.js'

const SHARED = '.local/state/turnkeeper'

function put(box, name, text) {
  const file = path.join(box.home, name)
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, text)
}

test('an idle pi leaves no file of ours', async ({ sandbox }) => {
  const box = await sandbox([says('done')], { settings: { autoresume: {} } })
  const pi = await box.rpc()
  expect(await pi.command('/autoresume')).toBe(IDLE)
  await pi.stop('SIGTERM')
  expect(existsSync(path.join(box.home, SHARED))).toBe(false)
})

const SPOILT = {
  'is a file': (box) => put(box, SHARED, ''),
  'holds a damaged file': (box) => put(box, `${SHARED}/processes/other-1.json`, '{"vers'),
  // No mode keeps root from writing.
  ...(process.getuid?.() !== 0 && {
    'is read-only': (box) => {
      mkdirSync(path.join(box.home, SHARED), { recursive: true })
      chmodSync(path.join(box.home, SHARED), 0o500)
    },
  }),
}

test.for(Object.keys(SPOILT))(
  'a shared folder that %s is reported once',
  async (how, { sandbox }) => {
    const box = await sandbox([usageLimit(1), says('done')])
    SPOILT[how](box)
    const { code, stdout, stderr } = await box.run(['-p', 'work']).exited
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'done\n' })
    expect(stderr.match(/may not be heard/g)).toHaveLength(1)
  },
)

test('settings that pi ignores for a trailing comma send nothing', async ({ sandbox }) => {
  const box = await sandbox([{ ...usageLimit(1), status: 403 }, says('done')])
  put(box, '.pi/agent/settings.json', '{ "autoresume": { "enabled": false }, }')
  const pi = await box.rpc(['--model', 'acme/large'])
  await pi.noticed(/cannot read .*settings\.json as JSON; automatic resume is off/)
  await pi.prompt('work')
  expect(await pi.command('/autoresume')).toMatch(/disabled \(settings\)/)
  expect(pi.footers()).toEqual([])
})

test.for([
  [undefined, /disabled/],
  [{ enabled: true }, /· enabled/],
])('the machine’s settings lie under pi’s %j', async ([autoresume, status], { sandbox }) => {
  const box = await sandbox([says('done')], { settings: { autoresume } })
  put(box, '.config/turnkeeper/settings.json', '{ "autoresume": { "enabled": false } }')
  expect(await (await box.rpc()).command('/autoresume')).toMatch(status)
})

test('a Codex frame that shows 95% used keeps an automatic recap local', async ({ sandbox }) => {
  const primary = { used_percent: 95, window_minutes: 300 }
  const frame = { type: 'codex.rate_limits', rate_limits: { primary } }
  const settings = { recap: { automatic: true, startAfter: 1, quietSeconds: 0 } }
  const box = await sandbox([{ events: [frame, ...says('done').events] }], { settings })
  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.noticed(/9\d%/)
  expect(modelsAsked(box)).toEqual(['large'])
})

test('a wait, recaps and a fallback stored by version 1 open', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(3600), says('done')], {
    settings: { autoresume: { enabled: false } },
  })
  await box.run(['--model', 'other/spare', '-p', 'work']).exited
  const entries = box.entries()
  const stored = (name) =>
    JSON.parse(
      readFileSync(new URL(`../../fixtures/version-1/${name}.json`, import.meta.url), 'utf8'),
    )
  const [resume, detour, recaps] = ['wait-waiting', 'detour', 'recaps'].map(stored)
  const { phase, seen } = resume.value
  resume.value.agent = entries[0].id
  phase.end.id = seen.id = entries.findLast(({ type }) => type === 'message').id
  phase.wait.until = Date.now() + 3_600_000
  Object.assign(detour.value.away, { home: 'acme/large', on: 'other/spare' })
  for (const recap of recaps.value) recap.at = Date.now()

  let parentId = entries.at(-1).id
  for (const [id, data] of Object.entries({ resume, detour, recaps })) {
    const entry = { type: 'custom', customType: `turnkeeper.${id}`, id, parentId, data }
    appendFileSync(box.sessionFile(), `${JSON.stringify({ ...entry, timestamp: new Date() })}\n`)
    parentId = id
  }

  box.configure({ recap: { model: 'local' } })
  const pi = await box.rpc(['-c'])
  expect(await pi.command('/autoresume')).toMatch(/enabled · waiting · claude/)
  await pi.prompt('go on')
  expect(modelsAsked(box)).toEqual(['spare', 'large'])
  await pi.command('/recap')
  await pi.noticed(/recap/i)
  const saved = box.entries().findLast(({ customType }) => customType === 'turnkeeper.recaps')
  expect(saved.data.version).toBeGreaterThan(1)
  expect(JSON.stringify(saved.data)).toContain('Last request: request 3.')
})
