// The built hook and watcher, under a stand-in for Codex's daemon.
import { DAEMON, startStandIn } from '../hosts/codex/stand-in.js'
import { medians, report } from './measure.js'

const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'work' }
const SUCCESS = { hook_event_name: 'PostModelRequest', status: 'completed' }

async function compare(label, event, before, rounds = 101) {
  const codex = startStandIn(DAEMON)
  const jobs = {
    ours: async () => {
      // The stand-in has no socket, so its watcher leaves after some seconds.
      if (before && !codex.isWatched()) await codex.hook(before)
      return (await codex.hook(event)).ms
    },
    bare: async () => (await codex.bareNode()).ms,
  }
  const { ours, bare } = await medians(jobs, rounds)
  report(`${label} / bare Node`, ours, bare)
  await codex.close()
}

await compare('hook on a successful request', SUCCESS, PROMPT)
await compare('the same in a headless run, with no watcher', SUCCESS)
await compare('hook on the prompt that starts a watcher (one run)', PROMPT, undefined, 1)
