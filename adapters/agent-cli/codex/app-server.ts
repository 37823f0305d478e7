// One request to an app server of Codex's.
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'

const GREETING = [
  {
    id: 1,
    method: 'initialize',
    params: {
      clientInfo: { name: 'turnkeeper', version: '1' },
      capabilities: { experimentalApi: true },
    },
  },
  { method: 'initialized' },
]

const Reply = t.intersection([
  t.type({ id: t.literal(2) }),
  t.partial({ result: t.unknown, error: t.type({ message: t.string }) }),
])

const replyIn = (output: string) => output.split('\n').map(jsonIn).find(Reply.is)

/** The lines that ask `codex app-server`, and whether it has answered, as `captureProcess` takes them. */
export const codexRequest = (
  method: string,
  params: object,
): { readonly input: string; readonly until: (output: string) => boolean } => ({
  input: [...GREETING, { id: 2, method, params }]
    .map((each) => `${JSON.stringify(each)}\n`)
    .join(''),
  until: (output) => replyIn(output) !== undefined,
})

/** The result of a `codexRequest`, from the server's output. Throws if it has none. */
export const codexResult = (output: string): unknown => {
  const reply = replyIn(output)
  if (!reply || reply.error) throw new Error(reply?.error?.message ?? 'Codex did not answer')
  return reply.result
}
