import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { play, story } from './support/stories.ts'

test('law 6: nothing is sent to an agent that is running, archived, awaiting the user or spoken to', async () => {
  const met = new Set()
  let sent = 0
  await fc.assert(
    fc.asyncProperty(story({ rivals: true }), async (told) => {
      const { sends, looks } = await play(told)
      for (const send of sends) {
        expect(send).toMatchObject({ status: 'idle', since: 'nothing', lookedAt: send.at })
        expect(send.id).toContain(`${encodeURIComponent(send.end.id)}:`)
      }
      sent += sends.length
      for (const { status, since } of looks) met.add(since === 'nothing' ? status : since)
    }),
    { seed: 6, numRuns: 300 },
  )
  expect(sent).toBeGreaterThan(100)
  expect(met).toEqual(new Set(['idle', 'running', 'awaiting-user', 'archived', 'resume', 'other']))
})
