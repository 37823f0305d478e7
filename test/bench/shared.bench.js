// What a process pays to read the shared folder for the first time, and again.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { sharedFolder, systemClock } from 'turnkeeper/node'
import { createQuota } from 'turnkeeper/ports'
import { medians, report } from './measure.js'

const root = mkdtempSync(path.join(tmpdir(), 'turnkeeper-bench-'))
const quotaOn = (name) =>
  createQuota({ clock: systemClock, shared: sharedFolder(path.join(root, name)) })

/** Each process leaves what one limit teaches: usage, the limit, its try and its reply. */
async function fill(name, processes) {
  for (let index = 0; index < processes; index++) {
    const route = {
      account: `account-${index % 4}`,
      provider: 'provider',
      model: `model-${index % 3}`,
    }
    const at = Date.now()
    const resetsAt = at + 3_600_000
    const windows = [300, 10_080].map((minutes) => ({
      minutes,
      models: '',
      usedPercent: index % 100,
      resetsAt,
    }))
    await quotaOn(name).learn([
      { kind: 'usage', route, at, windows, paid: false },
      {
        kind: 'limited',
        route,
        at,
        reset: { at: resetsAt, source: 'header', precision: 'second' },
        window: null,
      },
      { kind: 'sent', route, at, agent: `agent-${index}`, first: true },
      { kind: 'served', route, at },
    ])
  }
}

await fill('few', 20)
await fill('many', 200)
const known = quotaOn('many')
const times = await medians({
  few: () => quotaOn('few').refresh(),
  many: () => quotaOn('many').refresh(),
  again: () => known.refresh(),
})
const files = await sharedFolder(path.join(root, 'many')).store.keys()
rmSync(root, { recursive: true })

report(`folding ${files.length} processes' files / budget`, times.many, 50)
report('the same / 20 processes', times.many, times.few)
report('looking again, with nothing new / the first fold', times.again, times.many)
