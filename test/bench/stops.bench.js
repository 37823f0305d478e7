// Classifying, against the cheapest thing that touches every character: a JSON round trip.
import { existsSync, readFileSync } from 'node:fs'
import { classifyStop } from '../../dist/core/index.js'
import { medians, report } from './measure.js'

const observedAt = Date.UTC(2027, 0, 2, 14)
const evidenceOf = (text, more) => ({ channel: 'error', text, observedAt, zone: 'UTC', ...more })

const lines = (url) => readFileSync(url, 'utf8').trim().split('\n').map(JSON.parse)

/** The labelled corpus where it is at hand, and otherwise the errors captured from pi. */
function sample() {
  const corpus = new URL('../../../shared/corpus/stops.jsonl', import.meta.url)
  if (!existsSync(corpus))
    return lines(new URL('../core/stop-pi-errors.jsonl', import.meta.url)).map((row) => ({
      row,
      evidence: evidenceOf(row.text, row),
    }))
  return lines(corpus).map((row) => {
    const { channel, text, status, headers, zone } = row
    const anchor = { zone, observedAt: Date.parse(row.observedAt) }
    return { row, evidence: evidenceOf(text, { channel, status, headers, ...anchor }) }
  })
}

const rows = sample()
const PASSES = Math.ceil(2400 / rows.length)
const overRows = (job) => () => {
  for (let pass = 0; pass < PASSES; pass++) rows.forEach(job)
}
const { classify, json } = await medians({
  classify: overRows(({ evidence }) => classifyStop(evidence)),
  json: overRows(({ row }) => JSON.parse(JSON.stringify(row))),
})
const each = 1000 / PASSES / rows.length
report(`classify / JSON round trip, ${rows.length} rows`, classify * each, json * each, 'µs')

// Each of these keeps some pattern nearly matching all the way along.
const FILLERS = [
  ...['a', ' ', '1', '\\', '{', '"a":', 'aB', '1s ', '1:', 'http://', '\n', '重置1', 'a.'],
  ...['resets at ', 'resets 3pm (Asia/Tokyo) ', 'try again in 1', 'limit reached ', 'reset:1 '],
  ...['{"reset_at":"Jan 2 3pm CET"}', 'reset:3pm A/b ', 'hit daily ', 'context window ', 'no '],
  ...['\x1b[', '\x1b]', 'a\n', 'Error: 429\n', '| ', 'a:', '{"role":"user","text":"'],
]
const BUDGET = 50

const worst = { ms: 0, filler: '' }
for (const filler of FILLERS) {
  const text = `429 ${filler.repeat(10_000_000 / filler.length)}`
  const { ms } = await medians({ ms: () => classifyStop(evidenceOf(text)) }, 5)
  if (ms > worst.ms) Object.assign(worst, { ms, filler })
}
report(`slowest 10 MB text (${JSON.stringify(worst.filler)}) / budget`, worst.ms, BUDGET)
