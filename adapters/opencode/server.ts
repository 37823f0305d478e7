// The server's half of the plugin. 1.x calls `server`, and 2.x `setup`.
import { server } from './v1.ts'
import { setup } from './v2.ts'

export default {
  id: 'turnkeeper',
  server,
  // 1.x calls this too, with no sessions.
  setup: (ctx: OpenCode.V2.Context | { id?: never }): unknown =>
    'session' in ctx ? setup(ctx) : undefined,
}
