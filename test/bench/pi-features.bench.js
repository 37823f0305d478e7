// Recaps and fallbacks in real pi, in a long session against a usual one.
import { setTimeout as sleep } from 'node:timers/promises'
import { setup } from '../hosts/pi/install.js'
import { limited, says } from '../hosts/pi/provider.js'
import { until } from '../hosts/until.js'
import { createSandbox } from '../hosts/pi/sandbox.js'
import { medians, report } from './measure.js'

setup()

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
  // A request that comes while the last recap is being saved would join it.
  await sleep(200)
  const start = performance.now()
  const shown = new Promise((resolve) => {
    const heard = (line) => line.includes('"Recap:') && resolve(pi.lines.off('line', heard))
    pi.lines.on('line', heard)
  })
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
