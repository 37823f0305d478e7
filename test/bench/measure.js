const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/**
 * The median milliseconds of each job. Jobs take turns, in rotating order, so that a busy machine
 * slows them alike. A job that returns a number has timed itself.
 */
export async function medians(jobs, rounds = 21) {
  const entries = Object.entries(jobs).map(([name, job]) => ({ name, job, times: [] }))
  for (let round = 0; round < rounds; round++) {
    entries.push(entries.shift())
    for (const { job, times } of entries) {
      const start = performance.now()
      const own = await job()
      times.push(typeof own === 'number' ? own : performance.now() - start)
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)]))
}

/** Prints a measurement as a ratio to its baseline. */
export function report(label, value, baseline, unit = 'ms') {
  const figures = `${value.toPrecision(4)} / ${baseline.toPrecision(4)} ${unit}`
  console.log(`  ${label.padEnd(64)} ${(value / baseline).toFixed(2).padStart(6)}x  ${figures}`)
}
