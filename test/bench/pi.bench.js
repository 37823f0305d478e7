import { setup } from '../hosts/pi/install.js'
import { limited, says } from '../hosts/pi/provider.js'
import { createSandbox, EXTENSION } from '../hosts/pi/sandbox.js'
import { medians, report } from './measure.js'

setup()
const OURS = ['-e', EXTENSION]

/** Times a job with and without the extension. */
async function compare(label, job, rounds) {
  const { ours, bare } = await medians({ ours: () => job(OURS), bare: () => job([]) }, rounds)
  report(`${label} / bare pi`, ours, bare)
}

const box = await createSandbox([says('done')], { extensions: [] })

async function untilFirstReply(args) {
  const start = performance.now()
  const pi = await box.rpc(args)
  const ms = performance.now() - start
  await pi.stop()
  return ms
}

await compare('start a new session', untilFirstReply, 61)
await compare('one prompt in print mode', (args) => box.run([...args, '-p', 'hi']).exited, 31)
for (const turns of [50, 500]) {
  const pi = await box.rpc()
  for (let turn = 0; turn < turns; turn++) await pi.prompt(`message ${turn}`)
  await pi.stop()
  await compare(
    `reopen a session of ${turns} turns`,
    (args) => untilFirstReply([...args, '-c']),
    31,
  )
}
await box.close()

const SECONDS = 6
for (const mode of ['rpc', 'json', 'print']) {
  const limit = await createSandbox([limited(SECONDS), says('done')])
  if (mode === 'rpc') {
    const pi = await limit.rpc()
    await pi.prompt('work')
    await pi.settled(2)
  } else await limit.run([...(mode === 'json' ? ['--mode', mode] : ['-p']), 'work']).exited
  const [refused, resumed] = limit.requests
  report(
    `refusal to resumed request (${mode}) / the limit`,
    resumed.at - refused.at,
    SECONDS * 1000,
  )
  await limit.close()
}
