// OpenCode keeps its sessions in a database, so they are read by asking OpenCode.
import * as t from 'io-ts'
import { jsonIn, type Outcome } from '../../../core/index.ts'
import { versionIn } from '../completion/output.ts'
import type { Output } from '../completion/recipe.ts'
import type { SessionEnd } from '../headless/driver.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { failureOf, Fault } from './failure.ts'

/** Runs a command of OpenCode's on the same database as the user's run. */
export type Ask = (...args: readonly string[]) => Promise<Output>

const Sessions = t.array(t.type({ id: t.string, title: maybe(t.string), created: t.number }))

/** The one session that has had this title since a time. */
export const sessionTitled = async (
  ask: Ask,
  title: string,
  since: number,
): Promise<string | undefined> => {
  const sessions = decoded(Sessions, jsonIn((await ask('session', 'list', '--format=json')).stdout))
  const found = sessions?.filter((each) => each.title === title && each.created >= since)
  return found?.length === 1 ? found[0]?.id : undefined
}

/** Version 2 works in a shared service, which an interrupted run does not always stop. */
export const haltSession = async (ask: Ask, session: string): Promise<void> => {
  const [major] = versionIn(await ask('--version'))
  if (major === 2) await ask('api', 'POST', `/api/session/${session}/interrupt`)
}

/** Enough to reach the last response, or the prompt, behind a failure. */
const LATEST = 4

const Message = t.type({
  // 1.x has `role`, and 2.x `type`.
  role: maybe(t.string),
  type: maybe(t.string),
  time: t.type({ created: t.number, completed: maybe(t.number) }),
  error: maybe(Fault),
})

const Rows = t.array(t.type({ data: t.string }))
const Page = t.type({ data: t.UnknownArray })

/** A session's last messages, newest first, by major version. Ids hold only word characters. */
const MESSAGES: Readonly<Record<number, (ask: Ask, session: string) => Promise<unknown>>> = {
  1: async (ask, session) => {
    const query = `select data from message where session_id = '${session}'
      order by time_created desc, id desc limit ${LATEST}`
    const rows = decoded(Rows, jsonIn((await ask('db', query, '--format=json')).stdout))
    return rows?.map(({ data }) => jsonIn(data))
  },
  2: async (ask, session) => {
    const route = `/api/session/${session}/message?order=desc&limit=${LATEST}`
    return decoded(Page, jsonIn((await ask('api', 'GET', route)).stdout))?.data
  },
}

const isFrom = ({ role, type }: t.TypeOf<typeof Message>, who: string): boolean =>
  (role ?? type) === who

export const sessionEnd = async (
  ask: Ask,
  session: string,
  zone: string,
): Promise<SessionEnd | undefined> => {
  const [major] = versionIn(await ask('--version'))
  const messages = decoded(t.array(Message), await MESSAGES[major]?.(ask, session))
  const last = messages?.[0]
  if (!last) return undefined

  const outcome: Outcome = last.error
    ? { kind: 'failed', failure: failureOf(last.error) }
    : { kind: 'open' }
  const deed = messages.find(
    (each) => isFrom(each, 'user') || (isFrom(each, 'assistant') && !each.error),
  )
  return {
    turn: { items: [], outcome, endedAt: last.time.completed ?? last.time.created, zone },
    progressed: deed !== undefined && isFrom(deed, 'assistant') && Boolean(deed.time.completed),
  }
}
