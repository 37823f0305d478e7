import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { hostStores, machinePorts } from '../../adapters/node/index.ts'

test('the machine’s ports follow its settings, and report each problem once', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const warned = []
  const { settings, workspace } = machinePorts({
    env: { TURNKEEPER_HOME: home },
    describe: (agent) => ({ host: 'acme', cwd: path.join(home, agent) }),
    overrides: { grace: 7 },
    warn: (problems) => warned.push(problems),
  })
  expect(settings()).toMatchObject({ enabled: true, automatic: true, maxHold: null, grace: 7 })

  writeFileSync(path.join(home, 'settings.json'), '{ "autoresume": { "maxWait": "soon" } }')
  expect([settings().enabled, settings().enabled]).toEqual([false, false])
  expect(warned).toEqual([expect.stringContaining('autoresume.maxWait')])
  expect(await workspace('gone')).toBeNull()
})

test('a claim is won once, whether or not the shared folder works, and never with no folder', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  const shared = path.join(home, 'shared')
  vi.stubEnv('TURNKEEPER_HOME', shared)
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(home, { recursive: true })))
  const { claim, waits } = hostStores('acme', '', home)
  expect([await hostStores('acme').claim('a'), await claim('a'), await claim('b')]).toEqual([
    true,
    false,
    true,
  ])

  rmSync(shared, { recursive: true })
  writeFileSync(shared, 'not a folder')
  expect([await claim('b'), await claim('c'), await claim('c')]).toEqual([false, true, false])
  await waits.write('x', 'text')
  expect([await waits.keys(), await waits.read('x')]).toEqual([[], null])
  await expect(hostStores('acme', '', shared).claim('d')).rejects.toThrow('ENOTDIR')
})
