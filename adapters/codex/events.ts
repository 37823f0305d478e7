import * as t from 'io-ts'

const Text = t.union([t.string, t.null])

/** What Codex gives a hook, and `parent`: the id of the process that ran it. */
export const HookEvent = t.intersection([
  t.type({
    parent: t.number,
    hook_event_name: t.string,
    session_id: t.string,
    transcript_path: t.string,
    cwd: t.string,
  }),
  // `kind` is what a request was for.
  t.partial({ turn_id: Text, model: Text, prompt: Text, kind: Text, status: Text, error: Text }),
])

export type HookEvent = t.TypeOf<typeof HookEvent>

/** What a hook is to print. Codex waits for it, so one that is `held` keeps a request from leaving. */
export type Answer = string | { readonly held: Promise<string> }
