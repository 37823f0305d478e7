import { expect } from 'vitest'
import { outlast, test } from './context.ts'
import { limited, says } from './provider.js'
import { openTerminal } from './terminal.js'

test('the footer counts down, and a draft and Escape leave the wait alone', async ({
  sandbox,
  onTestFinished,
}) => {
  const box = await sandbox([limited(6), says('All done.')])
  const pi = await openTerminal(box)
  onTestFinished(pi.close)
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
  onTestFinished,
}) => {
  const waiting = /◦ limit hit · resume \w{3} \d+ .*⏳ resume \w{3} \d+ [\d ]*\d\d:\d\d/s
  const box = await sandbox([limited(6 * 86_400)])
  const first = await openTerminal(box)
  await first.enter('work')
  await first.shows(waiting)
  await first.enter('/reload ')
  await first.shows(/Reloaded/)
  await first.shows(waiting)
  first.close()
  await outlast({ at: Date.now() }, -2)

  const pi = await openTerminal(box, ['-c'], 40)
  onTestFinished(pi.close)
  await pi.shows(waiting)
  pi.type('/autoresume c')
  await pi.shows(/→ cancel/)
  pi.press('Tab')
  await pi.shows(/\/autoresume cancel/)
  pi.press('Enter')
  await pi.shows(/■ wait cancelled/)
  expect(pi.screen()).not.toContain('⏳')
})
