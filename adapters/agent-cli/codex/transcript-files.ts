import { readdir } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import { decoded, tagged } from '../transcripts/decode.ts'

const pathsIn = async (folder: string, recursive: boolean): Promise<readonly string[]> => {
  const names = await readdir(folder, { recursive }).catch(() => [])
  return names.map((name) => path.join(folder, name))
}

/** A rewound thread goes on in a new file, whose own id follows the thread's. */
const ROLLOUT = /([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$/

const idsOf = (file: string) => {
  const [, thread, rewind] = ROLLOUT.exec(path.basename(file)) ?? []
  return { thread, rewind }
}

const rolloutsIn = async (root: string): Promise<readonly string[]> => [
  ...(await pathsIn(path.join(root, 'sessions'), true)),
  ...(await pathsIn(path.join(root, 'archived_sessions'), true)),
]

export const isArchived = (file: string): boolean =>
  file.split(path.sep).includes('archived_sessions')

/** The copies of a thread's latest rollout. */
export const codexFiles = async (root: string, id: string): Promise<readonly string[]> => {
  const files = (await rolloutsIn(root)).filter((file) => idsOf(file).thread === id.toLowerCase())
  // Ids sort by their time, whereas a file that was left behind may be compressed or copied later.
  const rewinds = files.map((file) => idsOf(file).rewind ?? '')
  const latest = rewinds.toSorted().at(-1)
  return files.filter((_, at) => rewinds[at] === latest)
}

const Continuation = tagged('session_meta', {
  payload: t.type({
    history_base: t.type({ thread_id: t.string, end_ordinal_exclusive: t.number }),
  }),
})

/** The rollout with this id of its own: in the same Codex folder as `file`, or else beside it. */
const rolloutNear = async (file: string, id: string): Promise<string | undefined> => {
  const root = /^(.*[\\/])(archived_)?sessions[\\/]/.exec(path.resolve(file))?.[1]
  const beside = await pathsIn(path.dirname(file), false)
  return [...beside, ...(root ? await rolloutsIn(root) : [])].find((each) => {
    const { thread, rewind = thread } = idsOf(each)
    return rewind === id
  })
}

const ordinalOf = (line: string): number => Number(/^[^{]*\{[^{]*"ordinal": ?(\d+)/.exec(line)?.[1])

async function* linesBefore(file: string, end: number): AsyncGenerator<string, void> {
  let first = ''
  let reached = end === Infinity
  for await (const line of linesFromEnd(file)) {
    reached ||= ordinalOf(line) < end
    if (reached) yield line
    first = line.trim() || first
  }
  const base = decoded(Continuation, jsonIn(first))?.payload.history_base
  // Each step must lead further back, or a damaged file could lead to itself.
  if (!base || base.end_ordinal_exclusive >= end) return
  const earlier = await rolloutNear(file, base.thread_id)
  if (earlier) yield* linesBefore(earlier, base.end_ordinal_exclusive)
}

/**
 * A transcript's lines, last first. A Codex thread that was rewound or forked is followed into its
 * earlier files, of which only the part that it kept is given.
 */
export const transcriptLines = (file: string): AsyncGenerator<string, void> =>
  linesBefore(file, Infinity)
