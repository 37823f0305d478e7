// Starts the helper when it is first needed, and does in Claude Code what it asks.
import { createLink, type Helper, type Link, type Mod, type Saved } from '../link.ts'
import type { Claude } from './claude.ts'

type Remote = Link<Helper>['remote']

export interface Connection {
  /** Resolves to undefined if the helper fails or is slow, so that Claude Code always carries on. */
  readonly ask: <A>(question: (helper: Remote) => Promise<A>) => Promise<A | undefined>
  /** For news that can wait until the helper is running. */
  readonly tell: (news: (helper: Remote) => Promise<unknown>) => void
  readonly start: () => void
  /** Takes up a wait from before a reload, a move to the background, or a restart there. */
  readonly restore: () => Promise<void>
  /** Ends this session's helper. After `/clear` or `/resume`, the next session starts its own. */
  readonly end: () => Promise<void>
}

/** Claude Code gives a hook 10 s. */
const PATIENCE_MS = 8000
const RESTART_MS = 500
const MOST_FAILURES = 3

// Claude Code follows `$` only into declared functions, and the bundler turns a `const` into a `var`.

/** `saved` lasts as long as this process has the session. `carried` goes wherever that is copied. */
async function save($: Claude, saved: Saved | null): Promise<void> {
  await $.state.set({ plugin: 'turnkeeper', key: 'saved' }, saved)
  await $.state.set({ plugin: 'turnkeeper', key: 'carried' }, saved, { lasts: 'transcript' })
}

async function load($: Claude): Promise<Saved | null> {
  return (await $.state.get({ plugin: 'turnkeeper', key: 'saved' })).value ?? null
}

/** Reopening or rewinding brings back an old wait, which a later move must not take along. */
export async function dropOldState($: Claude): Promise<void> {
  const { value } = await $.state.get({ plugin: 'turnkeeper', key: 'carried' })
  if (value) await save($, await load($))
}

async function jobOf($: Claude): Promise<string> {
  return (await $.env.get('CLAUDE_JOB_DIR')) ?? ''
}

function modFor($: Claude): Mod {
  const first = Promise.all([$.session.model(), jobOf($), $.env.get('CLAUDE_CODE_OAUTH_TOKEN')])
  return {
    snapshot: async () => {
      const [id, { transcriptPath: transcript, state }, cwd, model, prompts] = await Promise.all([
        $.session.id(),
        $.session.info(),
        $.session.root(),
        $.session.model(),
        $.session.turns(),
      ])
      const [firstModel, job, token] = await first
      const status = state?.status ?? 'busy'
      return { id, job, transcript, cwd, model, firstModel, token, prompts, status }
    },
    submit: async (text) => {
      const { drop } = await $.prompt.submit({ text })
      if (drop !== undefined) throw new Error(drop)
    },
    // An entry cannot hold a line break.
    log: (text) => text.split('\n').forEach((line) => $.ui.log(line)),
    status: (text) => $.ui.status(text ?? undefined),
    load: () => load($),
    save: (saved) => save($, saved),
  }
}

/** A helper whose process is yet to be started. Calls to it wait for that. */
function helperFor($: Claude, mod: Mod, ended: (why: string) => void) {
  let start = (): void => undefined
  const child = new Promise<void>((resolve) => (start = resolve))
    .then(() => $.process.open({ argv: ['node', `${$.plugin.root}/helper.cjs`] }))
    .then(({ token }) => ({ token }))
  const { remote, receive } = createLink<Helper>(
    () => mod,
    async (text) => $.process.send({ ...(await child), text }),
  )
  let isWanted = true
  const listen = async (): Promise<string> => {
    let complaint = 'it was stopped'
    for (;;) {
      const piece = await $.process.read(await child)
      if ('exit' in piece) return complaint
      if (piece.stream === 'stderr') complaint = /^\w*Error\b.*/m.exec(piece.text)?.[0] ?? complaint
      else if (isWanted) receive(piece.text)
    }
  }
  void listen()
    .catch(String)
    .then((why) => {
      remote.$close()
      if (isWanted) ended(why)
    })
  const end = (): void => {
    isWanted = false
    void child.then((token) => $.process.end(token)).catch(() => undefined)
  }
  return { remote, start, end }
}

export function connect($: Claude): Connection {
  const mod = modFor($)
  let failures = 0

  const failed = (why: string): void => {
    if (++failures < MOST_FAILURES) {
      helper = helperFor($, mod, failed)
      // Claude Code ends the helper as it exits or reloads, and then this timer never fires.
      return void $.clock.after(RESTART_MS, helper.start)
    }
    mod.status(null)
    mod.log(`■ nothing will be resumed · turnkeeper needs Node 20.19 or later on the PATH · ${why}`)
  }
  let helper = helperFor($, mod, failed)

  return {
    start: () => helper.start(),
    restore: async () => {
      const { value } = await $.state.get({ plugin: 'turnkeeper', key: 'carried' })
      if (!value) return
      await ((await jobOf($)) ? save($, (await load($)) ?? value) : dropOldState($))
      if (await load($)) helper.start()
    },
    tell: (news) => void news(helper.remote).catch(() => undefined),
    ask: (question) =>
      new Promise((resolve) => {
        helper.start()
        const timer = $.clock.after(PATIENCE_MS, () => resolve(undefined))
        void question(helper.remote)
          .then(resolve, () => resolve(undefined))
          .finally(() => timer.cancel())
      }),
    end: async () => {
      helper.end()
      helper = helperFor($, mod, failed)
      mod.status(null)
      await $.state.set({ plugin: 'turnkeeper', key: 'saved' }, null)
      // A move or a restart ends a session too, and the next process needs what is carried.
      const job = await jobOf($)
      const record = job && (await $.fs.read(`${job}/state.json`).catch(String))
      if (/"state": ?"stopped"/.test(record)) await save($, null)
    },
  }
}
