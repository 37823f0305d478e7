// Preloaded into `turnkeeper`, this puts its clock forward by the milliseconds in ~/skipped.
const { existsSync, readFileSync } = require('node:fs')

const file = `${globalThis.process.env.HOME}/skipped`
const [now, later] = [Date.now, globalThis.setTimeout]
Date.now = () => now() + (existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0)
// The engine's timers look at the clock again whenever they wake, so they may wake sooner.
globalThis.setTimeout = (work, ms, ...rest) => later(work, ms >= 10_000 ? 300 : ms, ...rest)
