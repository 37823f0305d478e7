// Gives the engine its ports, and shows its news in Claude Code.
import type { Item, Look, ResumeSettings, TurnEnd } from '../../../core/public.ts'
import { createCountdown, readAutoresume } from '../../../ports/host.ts'
import { createTurnkeeper, type Store, type Turnkeeper } from '../../../ports/public.ts'
import { cliUsage } from '../../agent-cli/index.ts'
import * as node from '../../node/index.ts'
import type { Mod } from '../link.ts'

export interface Engine {
  readonly engine: Turnkeeper
  readonly settings: () => ResumeSettings
  /** Takes up a state that another process stored. */
  readonly restore: (agent: string, state: string) => Promise<void>
}

interface Conversation {
  readonly look: (agent: string, end: TurnEnd) => Promise<Look>
  readonly send: (text: string) => Promise<void>
  /** Its folder, and what the user last asked for, which names the task. */
  readonly describe: () => {
    readonly cwd: string
    readonly items: readonly Item[]
    /** The session that it was moved from, which is then not listed. */
    readonly earlier: readonly string[]
  }
}

const storeIn = async (mod: Mod): Promise<Store> => {
  const texts = new Map(Object.entries(await mod.load()))
  const save = (): Promise<void> => mod.save(Object.fromEntries(texts))
  const remove = (key: string): Promise<void> => (texts.delete(key), save())
  return {
    keys: () => Promise.resolve([...texts.keys()]),
    read: (key) => Promise.resolve(texts.get(key) ?? null),
    write: (key, text) => (texts.set(key, text), save()),
    remove,
    setAside: remove,
  }
}

/** Reads the file each time, so that a change applies to a wait. Says each new problem once. */
const settingsFor = (mod: Mod): (() => ResumeSettings) => {
  let reported = ''
  return () => {
    const machine = node.readMachineSettings()
    const { settings, problems } = readAutoresume(machine.settings)
    const report = [...machine.problems, ...problems].join('\n')
    if (report !== '' && report !== reported) mod.log(report)
    reported = report
    return { ...settings, maxHold: null, names: { continue: '/autoresume now' } }
  }
}

export const openEngine = async (
  mod: Mod,
  { look, send, describe }: Conversation,
): Promise<Engine> => {
  const clock = node.systemClock
  const settings = settingsFor(mod)
  const store = await storeIn(mod)
  const engine = createTurnkeeper({
    clock,
    settings,
    host: { look, send: (_, text) => send(text) },
    store,
    // Only this Claude Code can read that store, and it runs one helper at a time.
    claim: () => Promise.resolve(true),
    shared: node.sharedFolder(),
    usage: cliUsage('claude'),
    notify: node.createNotifier(process.env),
    describe: () => ({ host: 'claude', ...describe() }),
    workspace: () => node.readWorkspace(describe().cwd),
  })

  const countDown = createCountdown(clock, settings, (text) => mod.status(text ?? null))
  engine.subscribe((event) => {
    if (event.kind === 'changed') countDown(event.view.wait)
    // The prompt that resumes is its own notice.
    else if (event.kind === 'notice' && event.notice.kind === 'resumed') return
    else if ('text' in event && event.text.trim() !== '') mod.log(event.text)
  })
  await engine.start()
  const restore: Engine['restore'] = async (agent, state) => {
    await store.write(agent, state)
    await engine.start()
  }
  return { engine, settings, restore }
}
