import * as t from 'io-ts'

const Text = t.union([t.string, t.null])

/** What Codex gives a hook. A subagent's has its parent's `session_id`, and its own rollout. */
export const HookEvent = t.intersection([
  t.type({
    hook_event_name: t.string,
    session_id: t.string,
    transcript_path: t.string,
    cwd: t.string,
  }),
  // `kind` is what a request was for.
  t.partial({ turn_id: Text, agent_id: Text, model: Text, prompt: Text, kind: Text, error: Text }),
])

export type HookEvent = t.TypeOf<typeof HookEvent>

/**
 * What a hook is to print. A function holds the hook, and so Codex, until it resolves. `isWaiting`
 * turns false if Codex ends the hook first.
 */
export type Answer = string | ((isWaiting: () => boolean) => Promise<string>)
