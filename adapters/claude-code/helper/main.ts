// The helper: a Node process for each session, which runs the engine. A mod has no Node.
import { createLink, type Mod } from '../link.ts'
import { openSession, type Session } from './session.ts'

/** Nothing that is still owed, such as a notification, may keep the process for longer. */
const LAST_WORDS_MS = 5000

const { remote, receive } = createLink<Mod>(
  () => session,
  (line) => process.stdout.write(line),
)
const session: Promise<Session> = openSession(remote)

const stop = async (): Promise<void> => {
  setTimeout(() => process.exit(), LAST_WORDS_MS)
  remote.$close()
  // Every call to the mod now fails.
  process.on('unhandledRejection', () => undefined)
  await (await session).close()
  process.exit()
}

process.stdin
  .setEncoding('utf8')
  .on('data', receive)
  .on('end', () => void stop())
process.stdout.on('error', () => void stop())
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => void stop())
