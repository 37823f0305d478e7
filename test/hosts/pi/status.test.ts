import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { machineFolder, sharedFolder, systemClock as clock } from '../../../adapters/node/index.ts'
import { askOwner, listAgents } from '../../../ports/public.ts'
import { test, usageLimit } from './context.ts'
import { says } from './provider.js'
import { until } from '../until.js'

test('another process sees the session, and cancels and resumes its wait', async ({ sandbox }) => {
  const box = await sandbox([usageLimit(600), says('It works. Drop the old table?')])
  const shared = sharedFolder(machineFolder('state', box.env))
  const listed = (state) =>
    until(async () => (await listAgents(shared)).find((agent) => agent.state === state))
  const pi = await box.rpc()
  expect(readdirSync(box.home).filter((name) => /^\.(config|local|cache)$/.test(name))).toEqual([])

  await pi.prompt('Add pagination to the API')
  const waiting = await listed('waiting')
  expect(waiting).toMatchObject({ host: 'pi', cwd: box.cwd, id: box.entries()[0].id })
  expect(waiting.task).toContain('Add pagination')

  expect(await askOwner({ clock, shared }, waiting, 'cancel')).toMatchObject({ failed: false })
  await pi.noticed(/wait cancelled/)
  const stopped = await listed('stopped')
  expect(await askOwner({ clock, shared }, stopped, 'continue')).toMatchObject({ failed: false })
  expect((await listed('needs-you')).detail).toContain('Drop the old table?')
  expect(box.requests).toHaveLength(2)
})
