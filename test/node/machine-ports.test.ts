import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { machinePorts } from '../../adapters/node/index.ts'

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
