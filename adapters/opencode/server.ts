// The server's half. 1.x calls `server`, and 2.x calls `setup`.
import { server } from './v1.ts'
import { setup } from './v2.ts'

export default { id: 'turnkeeper', server, setup }
