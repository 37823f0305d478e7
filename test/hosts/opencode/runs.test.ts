import { readdirSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { isUnderRun, markLaunch } from '../../../adapters/agent-cli/opencode/headless-mark.ts'
import { scratch } from '../../agent-cli/scratch.ts'

test('a launch removes the marks that killed jobs left, and keeps a recent one', async () => {
  const env = { TURNKEEPER_HOME: scratch() }
  const runs = path.join(env.TURNKEEPER_HOME, 'opencode/runs')
  const launch = (name) => markLaunch([], { name, folder: '/project' }, env)
  await launch('killed')
  const yesterday = new Date(Date.now() - 86_400_000)
  utimesSync(path.join(runs, readdirSync(runs)[0]), yesterday, yesterday)

  await launch('running')
  await (await launch('finished')).close()
  expect(readdirSync(runs)).toHaveLength(1)
  expect(await isUnderRun(['running'], env)).toBe(true)
})
