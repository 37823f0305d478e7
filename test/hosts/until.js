import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises'

/** Polls until `check` gives something, and returns that. */
export async function until(check, describe = () => String(check), ms = 60_000, pollMs = 10) {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(pollMs)) {
    const found = await check()
    if (found) return found
    // Checks that block keep a timer always due, and then no provider in this process would answer.
    await afterInput()
  }
  throw new Error(`Timed out waiting for ${describe()}`)
}
