// The server's half. 1.x calls `server`, and `setup` too, but with no sessions. 2.x calls `setup`.
import type { Plugin } from '@opencode/plugin'
import { server } from './v1.ts'
import { setup as setUpTwo } from './v2.ts'

const setup = (ctx: Plugin.Context | { id?: never }): unknown =>
  'session' in ctx ? setUpTwo(ctx) : undefined

export default { id: 'turnkeeper', server, setup }
