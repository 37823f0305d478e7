import * as t from 'io-ts'

const Text = t.union([t.string, t.null])

/** What Codex gives a hook, and `codex`: the id of the process that ran it. */
export const HookEvent = t.intersection([
  t.type({
    codex: t.number,
    hook_event_name: t.string,
    session_id: t.string,
    transcript_path: t.string,
    cwd: t.string,
  }),
  t.partial({
    turn_id: Text,
    model: Text,
    prompt: Text,
    /** What a request was for. */
    kind: Text,
    status: Text,
    error: Text,
  }),
])

export type HookEvent = t.TypeOf<typeof HookEvent>
