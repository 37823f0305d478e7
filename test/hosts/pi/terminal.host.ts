import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { outlast, test, usageLimit } from './context.ts'
import { limited, says } from './provider.js'
import { DEFAULTS } from './sandbox.js'
import { openTerminal } from './terminal.js'

test('the footer counts down, and a draft and Escape leave the wait alone', async ({ sandbox }) => {
  const box = await sandbox([limited(6), says('All done.')])
  const pi = await openTerminal(box)
  await pi.enter('work')
  await pi.shows(/◦ limit hit · resume .*\d\d:\d\d · \[autoresume]/)
  pi.press('Escape')
  await pi.shows(/⏳ resume .* · in [34]s/)
  pi.type('half a thought')
  await pi.shows(/▶ resuming after limit reset.*All done\./s)
  expect(pi.screen()).toContain('half a thought')
  expect(pi.screen()).not.toContain('⏳')
})

test('a wait on another day shows its date, also after a reload and a restart', async ({
  sandbox,
}) => {
  const waiting = /◦ limit hit · resume \w{3} \d+ .*⏳ resume \w{3} \d+ [\d ]*\d\d:\d\d/s
  const box = await sandbox([limited(6 * 86_400)])
  const first = await openTerminal(box)
  await first.enter('work')
  await first.shows(waiting)
  await first.enter('/reload ')
  await first.shows(/Reloaded/)
  await first.shows(waiting)
  await first.close()

  const pi = await openTerminal(box, ['-c'], 40)
  await pi.shows(waiting)
  pi.type('/autoresume c')
  await pi.shows(/→ cancel/)
  pi.press('Tab')
  await pi.shows(/\/autoresume cancel/)
  pi.press('Enter')
  await pi.shows(/■ wait cancelled/)
  expect(pi.screen()).not.toContain('⏳')
})

async function open({ sandbox }, replies) {
  const box = await sandbox(replies, { settings: DEFAULTS })
  const pi = await openTerminal(box)
  await pi.enter('work')
  return { box, pi }
}

test('Escape during pi’s own retry arms nothing', async ({ sandbox }) => {
  const { pi } = await open({ sandbox }, [limited(1)])
  await pi.shows(/Retrying \(2\/3\)/)
  pi.press('Escape')
  await pi.shows(/Retry cancelled/)
  await pi.enter('/autoresume status')
  await pi.shows(/enabled · idle/)
  expect(pi.screen()).not.toContain('limit hit')
})

test('one Enter runs every finished subcommand', async ({ sandbox }) => {
  const { pi } = await open({ sandbox }, [usageLimit(600), usageLimit(600), says('All done.')])
  await pi.shows(/limit hit/)
  for (const [words, reply] of [
    ['status', /enabled · waiting/],
    ['Cancel', /wait cancelled/],
    ['off', /disabled for this session/],
    ['on', /enabled for this session/],
    ['now', /resuming after limit reset.*⏳/s],
    ['handover other/spare', /All done\./],
  ]) {
    // Key by key, so that the menu opens as it does for a person.
    for (const key of `/autoresume ${words}`) await sleep(40, pi.type(key))
    await sleep(300)
    pi.press('Enter')
    await pi.shows(reply)
  }
})

test.for([
  ['Escape', /wait cancelled/, 1],
  ['x', /wait cancelled/, 1],
  ['PageUp', /All done\./, 2],
])('%s in the start-up countdown', async ([key, outcome, requests], { sandbox }) => {
  const box = await sandbox([usageLimit(3), says('All done.')], { settings: DEFAULTS })
  const crashed = await box.rpc()
  await crashed.prompt('work')
  await crashed.stop()
  await outlast(box.requests[0], 3)

  const pi = await openTerminal(box, ['-c'])
  await pi.shows(/Escape or typing stops it/)
  pi.press(key)
  await outlast({ at: Date.now() }, 10)
  await pi.shows(outcome)
  expect(box.requests).toHaveLength(requests)
})
