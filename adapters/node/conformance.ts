// Checks that an adapter keeps turnkeeper's promises. Each is a function for any test runner.
import type { Claim, Store } from '../../ports/public.ts'

/** One check. `run` rejects, saying what was expected, if the adapter fails it. */
export interface Check {
  readonly name: string
  readonly run: () => Promise<void>
}

/** One process of the host, with the adapter in it. */
export interface LaunchedAdapter {
  /** Does what the user does to cancel a wait. */
  readonly cancel: () => Promise<unknown>
  /** Ends it with no chance to save. */
  readonly kill: () => Promise<unknown>
  /**
   * The claim that its engine was given. Null only if that is out of the test's reach, as rivals
   * then show a faulty one only when their sends happen to overlap.
   */
  readonly claim: Claim | null
}

/** A host with one agent, which a check can script. Automatic mode must be on. */
export interface ScriptedHost {
  /** Starts a process on the same agent, store and claims as any before it. */
  readonly launch: () => Promise<LaunchedAdapter>
  /** Ends a turn on a limit that resets in `ms`. Every living process hears of it. */
  readonly limit: (ms: number) => Promise<unknown>
  /** The user writes, and that turn finishes. Every living process hears of it. */
  readonly write: () => Promise<unknown>
  /** The agent is running, or idle again, and no event says so. */
  readonly setBusy: (isBusy: boolean) => unknown
  readonly pass: (ms: number) => Promise<unknown>
  /** How many times the agent has been resumed. */
  readonly resumes: () => number | Promise<number>
  readonly close?: () => unknown
}

/** How long a story's waits are. Shorten them for a host that runs in real time. */
export interface Pace {
  /** From a limit to its reset. By default, a minute. */
  readonly resetMs?: number
  /** From the reset to the latest that a resume may come. By default, five minutes. */
  readonly patienceMs?: number
  /** How long to watch for a resume that must not come. By default, `patienceMs`. */
  readonly quietMs?: number
}

const LOOK_MS = 500

const expect = (what: string, actual: unknown, expected: unknown): void => {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value))
  if (got !== wanted) throw new Error(`${what} should be ${wanted ?? ''}, but is ${got ?? ''}`)
}

/** Each rival asks several times, all at once. */
const expectOneWinner = async (one: Claim, other: Claim): Promise<void> => {
  const id = `turnkeeper:${crypto.randomUUID()}`
  const won = await Promise.all(Array.from({ length: 8 }, (_, n) => (n % 2 ? other : one)(id)))
  expect('the number of winners of one claim', won.filter(Boolean).length, 1)
  expect('a later claim', await other(id), false)
  expect('a claim on another id', await other(`${id}:1`), true)
}

interface Scene {
  readonly host: ScriptedHost
  /** The process that met the limit. */
  readonly first: LaunchedAdapter
  readonly resetMs: number
  /** Lets the reset and every delay pass, and then counts the resumes. */
  readonly expectResumes: (count: number) => Promise<void>
}

/** Each begins just after a limit. */
const STORIES: Readonly<Record<string, (scene: Scene) => Promise<void>>> = {
  'a limit is resumed once, and not early': async ({ host, resetMs, expectResumes }) => {
    await host.pass(resetMs / 2)
    expect('the number of resumes before the reset', await host.resumes(), 0)
    await expectResumes(1)
  },
  'a cancel is believed, even after a restart': async ({ host, first, expectResumes }) => {
    await first.cancel()
    await first.kill()
    await host.launch()
    await expectResumes(0)
  },
  'a message from the user ends the wait': async ({ host, expectResumes }) => {
    await host.write()
    await expectResumes(0)
  },
  'a wait outlasts a crash': async ({ host, first, expectResumes }) => {
    await first.kill()
    await host.launch()
    await expectResumes(1)
  },
  'a message that no process heard ends the wait': async ({ host, first, expectResumes }) => {
    await first.kill()
    await host.write()
    await host.launch()
    await expectResumes(0)
  },
  'rival processes resume once between them': async ({ host, first, expectResumes }) => {
    const second = await host.launch()
    if (first.claim && second.claim) await expectOneWinner(first.claim, second.claim)
    await expectResumes(1)
  },
  'each look is fresh': async ({ host, expectResumes }) => {
    await host.setBusy(true)
    await expectResumes(0)
    await host.setBusy(false)
    await expectResumes(1)
  },
}

/** The main stories. `open` makes a new host for each. Filter by name what yours cannot script. */
export const adapterChecks = (
  open: () => ScriptedHost | Promise<ScriptedHost>,
  { resetMs = 60_000, patienceMs = 300_000, quietMs = patienceMs }: Pace = {},
): readonly Check[] =>
  Object.entries(STORIES).map(([name, play]) => ({
    name,
    run: async () => {
      const host = await open()
      const expectResumes = async (count: number): Promise<void> => {
        await host.pass(resetMs)
        for (let ms = 0; ms < patienceMs && (await host.resumes()) < count; ms += LOOK_MS)
          await host.pass(LOOK_MS)
        await host.pass(quietMs)
        expect('the number of resumes', await host.resumes(), count)
      }
      try {
        const first = await host.launch()
        await host.limit(resetMs)
        await play({ host, first, resetMs, expectResumes })
      } finally {
        await host.close?.()
      }
    },
  }))

const ODD_KEY = '../A b:ż'

/** The guarantees of a store and its claims. Each call of `open` is another process on the same data. */
export const portChecks = (
  open: () => { readonly store: Store; readonly claim: Claim },
): readonly Check[] => [
  {
    name: 'of all who ask for a claim, one wins',
    run: async () => expectOneWinner(open().claim, open().claim),
  },
  {
    name: 'a store keeps whole texts under any key, for every process',
    run: async () => {
      const texts = ['a', 'b', 'c'].map((letter) => JSON.stringify(letter.repeat(100_000)))
      await Promise.all(texts.map((text) => open().store.write(ODD_KEY, text)))
      const { store } = open()
      expect('that one whole text is kept', texts.includes((await store.read(ODD_KEY)) ?? ''), true)
      expect('that its key is listed', (await store.keys()).includes(ODD_KEY), true)
      await store.setAside(ODD_KEY)
      expect('what was set aside', await store.read(ODD_KEY), null)
      await store.write(ODD_KEY, '1')
      await store.remove(ODD_KEY)
      await store.remove(ODD_KEY)
      expect('what was removed', await open().store.read(ODD_KEY), null)
    },
  },
]
