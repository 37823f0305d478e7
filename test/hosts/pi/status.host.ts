import { expect, vi } from 'vitest'
import { start } from '../../terminal/invoke.ts'
import { test, usageLimit } from './context.ts'
import { hangs, says } from './provider.js'

/** Each call is awaited to its end, so there is nothing to clean up. */
const invoke = (box, args) => start(box, args, '', () => {}).done

const becomes = (box, ...states) =>
  vi.waitFor(
    async () => {
      const agents = JSON.parse((await invoke(box, ['status', '--json'])).out)
      expect(agents.map(({ state }) => state)).toEqual(states)
      return agents[0]
    },
    { timeout: 60_000, interval: 300 },
  )

test('another process sees each state of pi, and cancels and resumes its wait', async ({
  sandbox,
}) => {
  const box = await sandbox(
    [usageLimit(3600), says('Drop the old table?'), says('Done.'), usageLimit(3600)],
    {
      settings: { recap: { enabled: false } },
    },
  )
  const pi = await box.rpc()
  await pi.prompt('Add pagination to the API')
  const { id, task } = await becomes(box, 'waiting')
  expect(task).toContain('Add pagination')

  expect(await invoke(box, ['cancel', id.slice(0, 4)])).toMatchObject({ code: 0, err: '' })
  await becomes(box, 'stopped')
  expect(box.requests).toHaveLength(1)
  expect(await invoke(box, ['resume', id.slice(0, 4)])).toMatchObject({ code: 0, err: '' })
  await becomes(box, 'needs-you')
  await pi.prompt('yes')
  await becomes(box, 'finished')
  await pi.prompt('Now test it')
  await becomes(box, 'waiting')
  await pi.stop()
  await becomes(box, 'stranded')
  expect((await invoke(box, ['explain', id])).out).toMatch(/^Stopped: a usage.*\n.*a pi session/)
})

test('without the extension, a turn is running for as long as its pi lives', async ({
  sandbox,
}) => {
  const box = await sandbox([says('Hello.'), hangs], { extensions: [] })
  const run = box.run(['-p', 'Say hello', 'Now port the tests'])
  await vi.waitFor(() => expect(box.requests).toHaveLength(2), 60_000)
  expect(await becomes(box, 'running')).toMatchObject({ host: 'pi', cwd: box.cwd, model: 'large' })
  await run.stop()
  await becomes(box, 'stopped')
})
