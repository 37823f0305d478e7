import { setup } from '../hosts/pi/install.js'
import { limited, says } from '../hosts/pi/provider.js'
import { until } from '../hosts/pi/rpc.js'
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

/** The median time of an action, in a session that already has some turns. */
async function inSession(turns, settings, replies, act) {
  const sandbox = await createSandbox([...Array(turns).fill(says('done')), replies], { settings })
  const pi = await sandbox.rpc()
  for (let turn = 0; turn < turns; turn++) await pi.prompt(`message ${turn}`)
  const { ms } = await medians({ ms: () => act(pi, sandbox.requests) }, 11)
  await sandbox.close()
  return ms
}

async function recap(pi) {
  const start = performance.now()
  const shown = new Promise((resolve) =>
    pi.lines.on('line', (line) => line.includes('"Recap:') && resolve()),
  )
  await pi.command('/recap')
  await shown
  return performance.now() - start
}

/** From one model's refusal to the other's request. */
async function fallBack(pi, requests) {
  await pi.call('set_model', { provider: 'acme', modelId: 'large' })
  const before = requests.length
  await pi.prompt('work')
  await until(
    async () => requests.length === before + 2 && !(await pi.call('get_state')).isStreaming,
  )
  return requests.at(-1).at - requests.at(-2).at
}

const onlySpare = ({ text }) => (JSON.parse(text).model === 'spare' ? says('done') : limited(3600))
for (const [label, ...scene] of [
  ['/recap', {}, says('A recap.'), recap],
  ['fall back', { autoresume: { fallback: ['other/spare'] } }, onlySpare, fallBack],
])
  report(
    `${label} after 500 turns / after 50`,
    await inSession(500, ...scene),
    await inSession(50, ...scene),
  )
