// A host on real files whose agents meet a new limit after each resume. Its clock runs fast.
import { appendFileSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { fileClaims, fileStore, sharedFolder } from '../../adapters/node/index.ts'
import { defaultResumeSettings } from '../../core/index.ts'
import { createTurnkeeper } from '../../ports/public.ts'

const SPEED = 50
const AGENTS = ['a', 'b', 'c', 'd']
const [log, waits, claims, shared] = ['sends', 'waits', 'claims', 'shared'].map((name) =>
  path.join(process.argv[2], name),
)

const clock = {
  now: () => Date.UTC(2027, 0, 4) + (Date.now() % 1e9) * SPEED,
  zone: () => 'UTC',
  after: (ms, wake) => {
    const timer = setTimeout(wake, ms / SPEED)
    return () => clearTimeout(timer)
  },
}

/** Every process sees the same turn: each send begins a new one, as does the user now and then. */
const turnOf = (agent) => {
  const sent = readFileSync(log, { encoding: 'utf8', flag: 'a+' }).split(`${agent} `).length
  return `${sent}-${Math.floor(Date.now() / 1000)}`
}

const looked = new Map()
const engine = createTurnkeeper({
  clock,
  store: fileStore(waits),
  claim: fileClaims(claims),
  shared: sharedFolder(shared),
  settings: () => ({ ...defaultResumeSettings, automatic: true, maxResumes: Infinity }),
  host: {
    // A look never shows a rival's send, so only the claims and saves can prevent a second.
    look: async (agent, end) => (looked.set(agent, end.id), { status: 'idle', since: 'nothing' }),
    send: async (agent) => appendFileSync(log, `${agent} ${looked.get(agent)}\n`),
  },
})

const failure = { status: 429, text: 'Rate limit reached', headers: { 'retry-after': '1' } }
await engine.start()
setInterval(() => {
  for (const agent of AGENTS) {
    const route = { account: agent, provider: 'provider', model: 'model' }
    const turn = {
      items: [],
      outcome: { kind: 'failed', failure },
      progressed: true,
      endedAt: clock.now(),
      zone: 'UTC',
    }
    void engine.turnEnded(agent, turnOf(agent), route, turn)
  }
}, 20)
