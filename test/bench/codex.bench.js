// The built hook and watcher, under a stand-in for Codex's daemon.
import { DAEMON, startStandIn } from '../hosts/codex/stand-in.js'
import { medians, report } from './measure.js'

const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'work' }
const REQUEST = [
  { hook_event_name: 'PreModelRequest' },
  { hook_event_name: 'PostModelRequest', status: 'completed' },
]

async function compare(label, events, prepare = () => {}, rounds = 101) {
  const codex = startStandIn(DAEMON)
  const jobs = {
    ours: async () => {
      await prepare(codex)
      let ms = 0
      for (const event of events) ms += (await codex.hook(event)).ms
      return ms
    },
    bare: async () => (await codex.bareNode()).ms,
  }
  const { ours, bare } = await medians(jobs, rounds)
  report(`${label} / bare Node`, ours, bare)
  await codex.close()
}

// The stand-in has no socket, so its watcher leaves after some seconds.
const watched = (codex) => codex.isWatched() || codex.hook(PROMPT)

await compare('both hooks of a successful request', REQUEST, watched)
await compare('the same in a headless run, with no watcher', REQUEST)
const unattended = (percent) => async (codex) => {
  await watched(codex)
  codex.replied([percent, 20], 'output '.repeat(1000))
  codex.askForRequests(90)
}
await compare('the same in unattended work', REQUEST, unattended(89))
await compare('the same past the reserve, where the guards are asked', REQUEST, unattended(90))
await compare('hook on the prompt that starts a watcher (one run)', [PROMPT], undefined, 1)
