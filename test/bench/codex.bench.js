// The built hook and watcher, under a stand-in for Codex's daemon.
import { DAEMON, startStandIn } from '../hosts/codex/stand-in.js'
import { medians, report } from './measure.js'

const REQUEST = [
  { hook_event_name: 'PreModelRequest' },
  { hook_event_name: 'PostModelRequest', status: 'completed' },
]

const resetsAt = Math.ceil(Date.now() / 1000 + 3600) * 1000

/** Each request follows a reply with this `window`, which the watcher has not read yet. */
async function compare(label, begin, { window = { percent: 50 }, autoresume, isSubagent } = {}) {
  const codex = startStandIn(DAEMON, { autoresume })
  const sender = isSubagent ? codex.subagent : {}
  await begin(codex)
  const jobs = {
    ours: async () => {
      codex.replied({ ...window, resetsAt }, sender.transcript_path)
      let ms = 0
      for (const event of REQUEST) ms += (await codex.hook({ ...event, ...sender })).ms
      return ms
    },
    bare: async () => (await codex.bareNode()).ms,
  }
  const { ours, bare } = await medians(jobs, 101)
  report(`${label} / bare Node`, ours, bare)
  await codex.close()
}

const unattended = (codex) => codex.resumed()
const paid = { window: { percent: 100, paid: true }, autoresume: { paidOverage: true } }

await compare('both hooks of a successful request', (codex) => codex.prompt('work'))
await compare('the same in a headless run, with no watcher', () => {})
await compare('the same in unattended work, where the guards are asked', unattended)
await compare('the same at a full window, with `paidOverage`', unattended, paid)
await compare("the same for a subagent's request", unattended, { isSubagent: true })
await compare('unattended work on a machine with no curl', (codex) => {
  codex.uninstall('curl')
  return codex.resumed()
})

const codex = startStandIn(DAEMON)
const [{ ms: ours }, { ms: bare }] = [await codex.prompt('work'), await codex.bareNode()]
report('hook on the prompt that starts a watcher (one run) / bare Node', ours, bare)
await codex.close()
