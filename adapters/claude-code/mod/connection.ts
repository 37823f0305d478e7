// Starts the helper when it is first needed, and does in Claude Code what it asks.
import { createLink, type Helper, type Link, type Mod } from '../link.ts'
import type { Claude } from './claude.ts'

type Remote = Link<Helper>['remote']

/** Resolves to undefined if the helper fails or is slow, so that Claude Code always carries on. */
type Ask = <A>(question: (helper: Remote) => Promise<A>) => Promise<A | undefined>

export interface Connection {
  readonly ask: Ask
  /** For what matters only after a turn, so that merely opening Claude Code starts no process. */
  readonly askIfStarted: Ask
  /** Ends this session's helper. After `/clear` or `/resume`, the next session starts its own. */
  readonly end: () => Promise<void>
}

/** Claude Code gives a hook 10 s. */
const PATIENCE_MS = 8000
const RESTART_MS = 500
const MOST_FAILURES = 3

// Claude Code follows `$` only into declared functions, and the bundler turns a `const` into a `var`.
function modFor($: Claude, firstModel: string): Mod {
  return {
    snapshot: async () => {
      const [id, { transcriptPath: transcript, state }, cwd, model, prompts] = await Promise.all([
        $.session.id(),
        $.session.info(),
        $.session.root(),
        $.session.model(),
        $.session.turns(),
      ])
      return { id, transcript, cwd, model, firstModel, prompts, status: state?.status ?? 'busy' }
    },
    submit: async (text) => {
      const { drop } = await $.prompt.submit({ text })
      if (drop !== undefined) throw new Error(drop)
    },
    log: (text) => $.ui.log(text),
    status: (text) => $.ui.status(text ?? undefined),
    load: async () => (await $.state.get({ plugin: 'turnkeeper', key: 'saved' })).value ?? {},
    save: (saved) => $.state.set({ plugin: 'turnkeeper', key: 'saved' }, saved),
  }
}

export async function connect($: Claude): Promise<Connection> {
  const mod = modFor($, await $.session.model())
  let helper: Remote | undefined
  let hangUp: (() => Promise<void>) | undefined
  let failures = 0

  const start = (): Remote => {
    const opened = $.process.open({ argv: ['node', `${$.plugin.root}/helper.cjs`] })
    const child = opened.then(({ token }) => ({ token }))
    hangUp = async () => $.process.end(await child)
    const { remote, receive } = createLink<Helper>(
      () => mod,
      async (text) => $.process.send({ ...(await child), text }),
    )
    const listen = async (): Promise<string> => {
      let complaint = 'it was stopped'
      for (;;) {
        const piece = await $.process.read(await child)
        if ('exit' in piece) return complaint
        if (piece.stream === 'stdout') receive(piece.text)
        else complaint = /^\w*Error\b.*/m.exec(piece.text)?.[0] ?? complaint
      }
    }
    const ended = (why: string): void => {
      remote.$close()
      if (helper !== remote) return
      if (++failures < MOST_FAILURES) {
        helper = undefined
        // Claude Code ends the helper as it exits or reloads, and then this timer never fires.
        return void $.clock.after(RESTART_MS, () => void (helper ??= start()))
      }
      $.ui.status(undefined)
      $.ui.log(
        `■ nothing will be resumed · its helper needs Node 20.19 or later on the PATH · ${why}`,
      )
    }
    void listen().catch(String).then(ended)
    return remote
  }

  // A reload of plugins ends the helper, whose wait must go on.
  if (Object.keys(await mod.load()).length > 0) helper = start()

  const ask = <A>(question: (helper: Remote) => Promise<A>) =>
    new Promise<A | undefined>((resolve) => {
      const timer = $.clock.after(PATIENCE_MS, () => resolve(undefined))
      void question((helper ??= start()))
        .then(resolve, () => resolve(undefined))
        .finally(() => timer.cancel())
    })
  const askIfStarted: Ask = (question) => (helper ? ask(question) : Promise.resolve(undefined))
  const end = async (): Promise<void> => {
    helper = undefined
    $.ui.status(undefined)
    await hangUp?.().catch(() => undefined)
    await mod.save({})
  }
  return { ask, askIfStarted, end }
}
